import { z } from 'zod';
import { valueOrNull } from '@/lib/model/outcome';
import { isCaughtUp, majorityOf } from '@/lib/model/quorum';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { IS, quantity, say, verb } from '@/lib/text/words';
import {
  cannotTell,
  defineCause,
  WARNING,
  type Condition,
  type Judge,
  type Judged,
  type Poll,
  type Told,
} from './cause';
import { isBrieflyAbsent } from './shared/broker-absence';
import { figure, figureLine } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'voter-lagging': 'voterLagSeconds';
  }
}

const schema = z.object({
  voter: z.number(),
  leaderId: z.number(),
  behindSeconds: z.number(),
  /** The leader has no time for it, so that is only for how long Brakelight has seen it behind. */
  atLeast: z.boolean(),
  /** Null if it has not fetched from this leader. */
  behindRecords: figure,
  limitSeconds: z.number(),
  voters: z.number(),
  caughtUp: z.number(),
});
type Facts = z.infer<typeof schema>;

const UNCHECKED: Judged<never> = { conditions: [], checked: [], blindSpots: [] };

function withoutLeader({ quorum }: Poll): Judged<never> {
  const blind = 'Cannot tell whether a controller lags behind the others';
  if (quorum?.ok === false) return cannotTell(`${blind}. ${quorum.failure.message}`);
  if (quorum?.value.state === 'unanswered') return cannotTell(`${blind}: none of them answers.`);
  return UNCHECKED;
}

function judge(): Judge<Facts> {
  let behindSince = new Map<number, number>();

  return (poll, open) => {
    const quorum = valueOrNull(poll.quorum);
    if (quorum?.state !== 'led') return withoutLeader(poll);
    const { leaderId, voters, highWatermark } = quorum;
    const behind = voters.filter((voter) => voter.id !== leaderId && !isCaughtUp(voter, quorum));
    behindSince = new Map(
      behind.map(({ id }) => [id, (poll.followsOn ? behindSince.get(id) : null) ?? poll.at]),
    );
    const limitSeconds = poll.thresholds.voterLagSeconds;

    const conditions = behind.flatMap(({ id, behindMs, endOffset }): Condition<Facts>[] => {
      const seconds = (behindMs ?? poll.at - (behindSince.get(id) ?? poll.at)) / SECOND_MS;
      if (seconds < limitSeconds && !open.has(String(id))) return [];
      const isBroker = poll.cluster.brokers.some((broker) => broker.id === id);
      const facts = {
        voter: id,
        leaderId,
        behindSeconds: Math.round(seconds),
        atLeast: behindMs === null,
        behindRecords: endOffset === null ? null : Math.max(0, highWatermark - endOffset),
        limitSeconds,
        voters: voters.length,
        caughtUp: voters.length - behind.length,
      };
      return [
        {
          key: String(id),
          severity: isBroker && isBrieflyAbsent(poll, id) ? 'info' : 'warning',
          subject: isBroker ? { broker: id } : {},
          reach: { brokers: poll.brokers.map((broker) => broker.id), topics: null },
          facts,
        },
      ];
    });
    return { conditions, checked: 'cluster', blindSpots: [] };
  };
}

function words(facts: Facts): Told {
  const { voter, leaderId, voters, caughtUp } = facts;
  const needed = majorityOf(voters);
  const margin =
    caughtUp > needed
      ? ''
      : say`, so the quorum ${verb('has', 'had')} no up-to-date voter to spare`;
  const source = 'DescribeQuorum request';
  return {
    summary: say`Controller ${voter} ${IS} not keeping up with the active controller${margin}.`,
    evidence: [
      ...figureLine(
        facts.atLeast ? 'Behind for at least' : 'Behind for',
        facts.behindSeconds,
        'seconds',
        { bound: { over: facts.limitSeconds }, source },
      ),
      ...figureLine('Metadata records that it lacks', facts.behindRecords, 'count', { source }),
      { label: 'Voters up to date', observed: `${caughtUp} of ${voters}; ${needed} are needed` },
      { label: 'Active controller', observed: `node ${leaderId}` },
    ],
    advice: [
      {
        text: `Check the process and the metadata disk of controller ${voter}, and its connection to node ${leaderId}. Restart no other controller until it has caught up.`,
      },
    ],
  };
}

export const voterLagging = defineCause({
  ...WARNING,
  kind: 'voter-lagging',
  title: 'Controller lagging',
  thresholds: {
    voterLagSeconds: threshold(
      30,
      'number',
      'A controller that has been behind the active one for this long is lagging.',
    ),
  },
  facts: { version: 1, schema },
  judge,
  words,
  passed: { words: say`No controller ${IS} lagging`, beliedBy: ['controller-unavailable'] },
  forTeam: () => ({ seen: 'Clients were not affected by this.', change: null }),
  action: 'Check that controller’s process, disk and network. Restart no other controller.',
  brief: ({ voter, behindSeconds, atLeast }) => ({
    figure: say`Controller ${voter}: ${atLeast ? 'at least ' : ''}${quantity(behindSeconds, 'seconds')} behind`,
  }),
});

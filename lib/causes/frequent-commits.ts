import { sortBy, sumBy } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import { coordinatorsIn } from '@/lib/analysis/groups/coordinator';
import { threshold } from '@/lib/model/thresholds';
import { named } from '@/lib/text/named';
import { capital, quantity, say, verb } from '@/lib/text/words';
import { ADVISORY, defineCause, type Judge, type Poll } from './cause';
import { eachBroker, whyMissing } from './shared/each-broker';
import { againstBefore, compared, figureLine, sourceOf } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'frequent-commits': 'commitsPerSec';
  }
}

/** Many consumers add up to many commits, and that is no fault. Auto-commit makes 0.2 a second. */
const PER_CONSUMER = 5;
const MOST_NAMED = 3;

const schema = z.object({
  broker: z.number(),
  commitsPerSec: compared,
  limit: z.number(),
  slack: z.number(),
  consumers: z.number(),
  /** Of those that it coordinates, the ones that read most. */
  groups: z.array(z.string()),
});
type Facts = z.infer<typeof schema>;

function judge(): Judge<Facts> {
  let readPerSec: Map<string, number> | null = null;

  /** A consumer that picks its own partitions commits without being a member. */
  function activeOn(broker: number, { cluster }: Poll) {
    const coordinatorOf = coordinatorsIn(cluster.partitions);
    const active = cluster.groups
      .map(({ groupId, members }) => ({ groupId, members, read: readPerSec?.get(groupId) ?? 0 }))
      .filter(
        ({ groupId, members, read }) =>
          (members.length || read) && coordinatorOf(groupId) === broker,
      );
    return sortBy(active, [({ read }) => -read, ({ members }) => -members.length]);
  }

  const onEach = eachBroker<Facts>(
    {
      of: 'offset commits',
      whyBlind(broker) {
        if (broker.now.signals.offsetCommitsPerSec === null)
          return whyMissing(broker, 'requests by type');
        return readPerSec ? null : 'the consumer groups have not been read';
      },
    },
    (broker, poll, is) => {
      const commits = broker.now.signals.offsetCommitsPerSec ?? 0;
      const limit = poll.thresholds.commitsPerSec;
      if (!is.above(commits, limit)) return null;
      const active = activeOn(broker.id, poll);
      const consumers = sumBy(active, ({ members }) => Math.max(1, members.length));
      if (consumers === 0 || !is.above(commits / consumers, PER_CONSUMER)) return null;
      return {
        severity: 'info',
        intensity: commits,
        delayMs: null,
        traffic: ['fetch'],
        facts: {
          broker: broker.id,
          commitsPerSec: againstBefore(broker, 'offsetCommitsPerSec'),
          limit,
          slack: is.slack,
          consumers,
          groups: active.slice(0, MOST_NAMED).map(({ groupId }) => groupId),
        },
      };
    },
  )();

  return (poll, open) => {
    if (poll.groupLag) {
      const byGroup = [...groupBy(poll.groupLag, ({ groupId }) => groupId)];
      readPerSec = new Map(
        byGroup.map(([id, lags]) => [id, sumBy(lags, (lag) => sumBy(lag.consumedPerSec, Number))]),
      );
    }
    const judged = onEach(poll, open);
    for (const { reach, facts } of judged?.conditions ?? []) reach.groups = facts.groups;
    return judged;
  };
}

export const frequentCommits = defineCause({
  ...ADVISORY,
  kind: 'frequent-commits',
  title: 'Frequent commits',
  needsAdmin: true,
  confirmed: 'once-sustained',
  thresholds: {
    commitsPerSec: threshold(
      100,
      'number',
      'Offset commits a second on one broker, from which consumers that commit five times a second each are reported.',
    ),
  },
  charts: { signals: ['offsetCommitsPerSec'], isr: false },
  facts: { version: 1, schema },
  judge,
  settings: () => null,
  words: ({ broker, commitsPerSec, limit, slack, consumers, groups }) => ({
    summary: say`${capital(named.broker(broker))} ${verb('takes', 'took')} ${quantity(commitsPerSec.value ?? 0, 'number')} offset commits a second, and each ${verb('is', 'was')} a write to __consumer_offsets.`,
    evidence: [
      ...figureLine('Offset commits', commitsPerSec, 'perSec', {
        bound: { over: limit, slack },
        source: sourceOf('requests'),
      }),
      ...figureLine('Consumers that it coordinates', consumers, 'count'),
    ],
    advice: [
      ...(groups.length > 0
        ? [
            {
              text: say`The metrics do not say who commits. Of the groups that this broker coordinates, look first at ${named.groups(groups)}.`,
            },
          ]
        : []),
      {
        text: 'Commit on a timer or once a batch, not after every record. All of a group’s commits go to one broker, so more brokers will not spread them.',
      },
    ],
  }),
  withOnlyGroups: (facts, isOwn) => ({ ...facts, groups: facts.groups.filter(isOwn) }),
  action: 'Commit on a timer or once a batch, not after every record.',
  brief: ({ commitsPerSec }) => ({
    figure: say`${quantity(commitsPerSec.value ?? 0, 'number')} commits a second`,
  }),
});

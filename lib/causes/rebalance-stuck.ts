import { isEqual, isSubset, sum, uniq } from 'es-toolkit';
import { z } from 'zod';
import { measured } from '@/lib/analysis/statistics';
import { partitionName } from '@/lib/model/admin-snapshot';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { capital, IS, say, verb } from '@/lib/text/words';
import { defineCause, GROUP_TROUBLE } from './cause';
import { figureLine } from './shared/evidence';
import { eachGroup } from './shared/group-rounds';
import { OF_HELD_GROUPS } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'rebalance-stuck': 'rebalanceStuckSeconds';
  }
}

const schema = z.object({
  group: z.string(),
  topics: z.array(z.string()),
  state: z.enum(['PreparingRebalance', 'CompletingRebalance']),
  seconds: z.number(),
  limitSeconds: z.number(),
  members: z.number(),
  lagRecords: z.number(),
});
type Facts = z.infer<typeof schema>;

interface Rebalance {
  since: number;
  memberIds: string[];
  offsets: string[];
}

const judge = eachGroup<Facts, Rebalance>((group, { at, groupLag, thresholds }, earlier) => {
  const { groupId, state, members, committed, rollCalls } = group;
  if (state !== 'PreparingRebalance' && state !== 'CompletingRebalance') return null;
  const memberIds = rollCalls?.at(-1)?.members.map(({ memberId }) => memberId) ?? [];
  const offsets = committed.map((one) => `${partitionName(one)} ${one.offset}`).sort();
  // After a departure or a commit, this may be a later rebalance than the one seen before.
  const isSame =
    earlier && isSubset(memberIds, earlier.memberIds) && isEqual(offsets, earlier.offsets);
  const memory = { since: isSame ? earlier.since : at, memberIds, offsets };
  const [seconds, limitSeconds] = [
    (at - memory.since) / SECOND_MS,
    thresholds.rebalanceStuckSeconds,
  ];
  const lags = (groupLag ?? []).filter(
    (lag) => lag.groupId === groupId && lag.lagRecords.some(Boolean),
  );
  if (!isSame || seconds < limitSeconds || lags.length === 0) return { memory, conditions: [] };
  const topics = uniq(lags.map(({ topic }) => topic)).sort();
  const lagRecords = sum(measured(lags.flatMap((lag) => lag.lagRecords)));
  const condition = {
    key: groupId,
    severity: 'warning' as const,
    subject: { group: groupId },
    reach: { brokers: [], topics },
    intensity: seconds,
    facts: {
      group: groupId,
      topics,
      state,
      seconds,
      limitSeconds,
      members: members.length,
      lagRecords,
    } as const,
  };
  return { memory, conditions: [condition] };
});

const waitsFor = ({ state }: Facts) =>
  state === 'PreparingRebalance' ? 'a member to rejoin' : 'its leader to assign the partitions';

export const rebalanceStuck = defineCause({
  ...GROUP_TROUBLE,
  kind: 'rebalance-stuck',
  title: 'Rebalance stuck',
  // Its judge has waited already.
  confirmed: 'at-once',
  alertsOnlyByName: true,
  alertsAlsoAs: 'consumer-behind',
  explains: OF_HELD_GROUPS,
  // The lag may show a round or two before the rebalance has lasted long enough.
  showsLateByMs: 180 * SECOND_MS,
  thresholds: {
    rebalanceStuckSeconds: threshold(
      60,
      'number',
      'How long a group must be seen in a rebalance, with records waiting and no commit.',
    ),
  },
  facts: { version: 1, schema },
  judge,
  words: (facts) => ({
    summary: say`${capital(named.group(facts.group))} ${IS} stuck in a rebalance: it ${verb('waits', 'waited')} for ${waitsFor(facts)}, and ${verb('has', 'had')} committed nothing new for at least ${formatDuration(facts.seconds * SECOND_MS)}.`,
    evidence: [
      {
        label: 'State',
        observed: facts.state,
        source: 'The group, as its coordinator describes it',
      },
      ...figureLine('Seen rebalancing for', facts.seconds, 'seconds', {
        bound: { over: facts.limitSeconds },
      }),
      ...figureLine('Members', facts.members, 'count'),
      { label: 'Lag', observed: formatCount(facts.lagRecords, 'record') },
    ],
    advice: [
      {
        text: 'Kafka waits for a member that ended without leaving until its session.timeout.ms is over. Close consumers on shutdown and keep that timeout short, or give each a group.instance.id, so that a restarted one takes its own place at once.',
      },
      {
        text: 'If there are no more members than running consumers, one of them is busy and does not poll. Kafka waits up to max.poll.interval.ms for that one: take its thread dump.',
      },
    ],
  }),
  holdsBack: (facts) =>
    facts.topics.map((topic) => ({
      group: facts.group,
      topic,
      cause: {
        kind: 'rebalancing',
        summary: `The group is stuck in a rebalance, waiting for ${waitsFor(facts)}.`,
      },
    })),
  passed: null,
  forTeam: () => ({
    seen: 'Consumers that started got no partitions, and no records.',
    change: 'Close your consumers on shutdown, and look for one that has stopped polling.',
  }),
  action: 'Look for a member that has died or stopped polling.',
  brief: ({ seconds, lagRecords }) => ({
    figure: `No commit for at least ${formatDuration(seconds * SECOND_MS)}, ${formatCount(lagRecords, 'record')} waiting`,
  }),
});

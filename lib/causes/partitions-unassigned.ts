import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import { oncePer } from '@/lib/analysis/once-per';
import type { ConsumerGroup, GroupMember } from '@/lib/model/admin-snapshot';
import type { GroupLag } from '@/lib/model/samples';
import { SECOND_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { say, verb } from '@/lib/text/words';
import { formatCount } from '@/lib/model/units';
import { defineCause, GROUP_TROUBLE, type Condition, type Poll } from './cause';
import { figureLine } from './shared/evidence';
import { eachGroup } from './shared/group-rounds';
import { OF_HELD_GROUPS } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'partitions-unassigned': never;
  }
}

const MOST_NAMED = 5;

const schema = z.object({
  group: z.string(),
  topic: z.string(),
  /** Those that were seen to get records. */
  partitions: z.array(z.number()),
  held: z.number(),
  seconds: z.number(),
  limitSeconds: z.number(),
});
type Facts = z.infer<typeof schema>;

/** By topic and partition, when it was first seen to have got records with no member to read them. */
type Waiting = Map<string, Map<number, number>>;

const lagsByGroup = oncePer((lags: GroupLag[]) => groupBy(lags, ({ groupId }) => groupId));

function heldByTopic(members: GroupMember[]): Map<string, Set<number>> {
  const topics = new Map<string, Set<number>>();
  for (const { assignment } of members) {
    for (const { topic, partition } of assignment)
      topics.set(topic, (topics.get(topic) ?? new Set<number>()).add(partition));
  }
  return topics;
}

/** The partitions without a member, of each topic of which the group holds some. */
function* gapsOf({ groupId, members }: ConsumerGroup, poll: Poll) {
  const lags = poll.groupLag && lagsByGroup(poll.groupLag).get(groupId);
  if (!lags || lags.every(({ consumedPerSec }) => consumedPerSec.every(Boolean))) return;
  for (const [topic, held] of heldByTopic(members)) {
    // A consumer that picks its own partitions commits without being a member.
    const free: number[] = [];
    lags
      .find((lag) => lag.topic === topic)
      ?.consumedPerSec.forEach((read, partition) => {
        if (!read && !held.has(partition)) free.push(partition);
      });
    if (free.length > 0) yield { topic, free, held: held.size };
  }
}

const judge = eachGroup<Facts, Waiting>((group, poll, earlier, open) => {
  const { groupId, state, protocol } = group;
  // A Streams group's members hold tasks, and only a stable group's assignment is whole.
  if (state !== 'Stable' || (protocol !== 'classic' && protocol !== 'consumer')) return null;
  const { at, partitionRates, thresholds } = poll;
  const limitSeconds = thresholds.consumerBehindSeconds;
  const memory: Waiting = new Map();
  const conditions = [...gapsOf(group, poll)].flatMap(
    ({ topic, free, held }): Condition<Facts>[] => {
      const key = `${topic} ${groupId}`;
      const rates = partitionRates?.find((one) => one.topic === topic)?.recordsPerSec;
      const known = open.factsOf(key);
      const since = new Map<number, number>();
      for (const partition of free) {
        const hasRecords = rates?.[partition] || known?.partitions.includes(partition);
        const first = earlier?.get(topic)?.get(partition) ?? (hasRecords ? at : null);
        if (first !== null) since.set(partition, first);
      }
      if (since.size === 0) return [];
      memory.set(topic, since);
      const seconds = (at - Math.min(...since.values())) / SECOND_MS;
      if (seconds < limitSeconds) return [];
      const partitions = [...since.keys()];
      return [
        {
          key,
          severity: 'warning',
          subject: { group: groupId, topic },
          reach: { brokers: [], topics: [topic] },
          intensity: seconds,
          facts: {
            group: groupId,
            topic,
            partitions,
            held,
            seconds,
            limitSeconds,
          },
        },
      ];
    },
  );
  return memory.size > 0 ? { memory, conditions } : null;
});

export const partitionsUnassigned = defineCause({
  ...GROUP_TROUBLE,
  kind: 'partitions-unassigned',
  title: 'Partitions unassigned',
  // Its judge has waited already.
  confirmed: 'at-once',
  alertsOnlyByName: true,
  alertsAlsoAs: 'consumer-behind',
  explains: OF_HELD_GROUPS,
  showsLateByMs: 180 * SECOND_MS,
  thresholds: {},
  facts: { version: 1, schema },
  judge,
  words: ({ group, topic, partitions, held, seconds, limitSeconds }) => ({
    summary: say`No member of ${named.group(group)} ${verb('holds', 'held')} ${named.partitions(
      partitions.slice(0, MOST_NAMED).map((partition) => ({ topic, partition })),
      partitions.length,
    )}, so the records written there ${verb('wait', 'waited')} unread.`,
    evidence: [
      ...figureLine('Records have waited for at least', seconds, 'seconds', {
        bound: { over: limitSeconds },
        source: 'ListOffsets requests',
      }),
      ...figureLine('Partitions of the topic that members hold', held, 'count', {
        source: 'The group’s members, as its coordinator describes them',
      }),
    ],
    advice: [
      {
        text: 'A consumer learns of added partitions when it next refreshes its metadata: in the Java client, within metadata.max.age.ms, five minutes by default. Some clients never do. Restart the consumers to make the group take them now.',
      },
      {
        text: 'Check auto.offset.reset first. On a partition without a commit, “latest” skips every record that is already there.',
      },
    ],
  }),
  holdsBack: ({ group, topic, partitions }) => [
    {
      group,
      topic,
      partitions,
      cause: {
        kind: 'unassigned',
        summary: 'Records wait on a partition that no member of the group holds.',
      },
    },
  ],
  passed: null,
  forTeam: () => ({
    seen: 'Some records did not reach your consumers, while the others came on time.',
    change:
      'Set auto.offset.reset=earliest, and restart your consumers so that they take every partition.',
  }),
  action: 'Check auto.offset.reset, then restart the consumers.',
  brief: ({ partitions }) => ({
    figure: `${formatCount(partitions.length, 'partition')} with records and no member`,
  }),
});

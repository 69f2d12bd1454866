import { partitionName, type PartitionId } from '@/lib/model/admin-snapshot';
import type { Evidence, Reach, Subject } from '@/lib/model/finding';
import { formatList } from '@/lib/model/units';
import { groupBy } from '../group-by';

/** Past this many, a finding reaches every topic on its brokers. */
const MOST_TOPICS = 200;

interface Led extends PartitionId {
  leader: number | null;
}

export interface Blame<T> {
  broker: number;
  role: 'follower' | 'leader';
  partitions: T[];
}

export const distinct = <T>(items: T[]): T[] => [...new Set(items)];

export const leadersOf = (partitions: Led[]): number[] =>
  distinct(partitions.flatMap(({ leader }) => leader ?? [])).sort((a, b) => a - b);

/**
 * Finds the broker that troubled replicas have in common. That is the follower, unless several
 * live followers fall behind one and the same leader.
 */
export function blameReplicas<T extends Led>(
  partitions: T[],
  followersOf: (partition: T) => number[],
  isAway: (id: number) => boolean,
): Blame<T>[] {
  const pairs = partitions.flatMap((partition) =>
    followersOf(partition).map((follower) => ({ follower, partition })),
  );
  const byFollower = [...groupBy(pairs, ({ follower }) => follower)].map(
    ([broker, group]): Blame<T> => ({
      broker,
      role: 'follower',
      partitions: group.map(({ partition }) => partition),
    }),
  );
  const live = byFollower.filter(({ broker }) => !isAway(broker));
  const behind = distinct(live.flatMap((blame) => blame.partitions));
  const [leader, ...others] = leadersOf(behind);
  if (live.length < 2 || leader === undefined || others.length > 0) return byFollower;
  return [
    ...byFollower.filter(({ broker }) => isAway(broker)),
    { broker: leader, role: 'leader', partitions: behind },
  ];
}

export function reachOf(partitions: Led[], brokers = leadersOf(partitions)): Reach {
  const topics = distinct(partitions.map(({ topic }) => topic));
  return { brokers, topics: topics.length > MOST_TOPICS ? null : topics };
}

/** Names the topic and the partition where there is only one. */
export function subjectOf(broker: number | undefined, partitions: PartitionId[]): Subject {
  const [first] = partitions;
  const oneTopic = first && partitions.every(({ topic }) => topic === first.topic);
  return {
    ...(broker !== undefined && { broker }),
    ...(oneTopic && { topic: first.topic }),
    ...(first && partitions.length === 1 && { partition: first.partition }),
  };
}

export const partitionList = (partitions: PartitionId[]): Evidence => ({
  label: 'Which',
  observed: formatList(partitions.map(partitionName)),
  source: 'Metadata request',
});

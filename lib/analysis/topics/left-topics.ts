import type { ConsumerGroup } from '@/lib/model/admin-snapshot';
import type { GroupLag } from '@/lib/model/samples';
import { hasLeftTopic } from './lag';

const keyOf = ({ topic, groupId }: GroupLag) => `${topic} ${groupId}`;

const readsAgain = ({ members }: ConsumerGroup, { topic, consumedPerSec }: GroupLag) =>
  consumedPerSec.some(Boolean) ||
  members.some(({ assignment }) => assignment.some((one) => one.topic === topic));

/** Remembers which topics each group has left, as one that stops or rebalances no longer shows that. */
export function createLeftTopics() {
  let left = new Set<string>();
  /** For each round of offsets. Gives the lag on the topics that are still read. */
  return (groups: readonly ConsumerGroup[], lags: GroupLag[]): GroupLag[] => {
    const byId = new Map(groups.map((group) => [group.groupId, group]));
    // With no lag listed, the coordinators or the leaders may just be silent.
    if (lags.length === 0) return lags;
    const earlier = left;
    left = new Set();
    return lags.filter((lag) => {
      const group = byId.get(lag.groupId);
      const hasLeft =
        group && !readsAgain(group, lag) && (earlier.has(keyOf(lag)) || hasLeftTopic(group, lag));
      if (hasLeft) left.add(keyOf(lag));
      return !hasLeft;
    });
  };
}

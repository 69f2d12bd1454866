import { isEqual } from 'es-toolkit';
import { oncePer } from '@/lib/analysis/once-per';
import { partitionName, type PartitionState, type Reassignment } from '@/lib/model/admin-snapshot';
import type { TopicGrowth } from '@/lib/model/samples';

export interface PartitionMove {
  before: PartitionState;
  after: PartitionState;
}

export interface PartitionChanges {
  /** New and altered partitions. */
  changed: PartitionState[];
  moves: PartitionMove[];
  /** Also those that were made anew under the same name. */
  deletedTopics: string[];
  growth: TopicGrowth[];
}

export const NO_PARTITION_CHANGES: PartitionChanges = {
  changed: [],
  moves: [],
  deletedTopics: [],
  growth: [],
};

/** Each topic's partitions, indexed by number. */
export const partitionsByTopic = oncePer(
  (partitions: PartitionState[]): ReadonlyMap<string, readonly PartitionState[]> => {
    const topics = new Map<string, PartitionState[]>();
    for (const state of partitions) {
      let list = topics.get(state.topic);
      if (!list) topics.set(state.topic, (list = []));
      list[state.partition] = state;
    }
    return topics;
  },
);

const isSameSet = (a: number[], b: number[]) =>
  a.length === b.length && a.every((id) => b.includes(id));

const isSameState = (a: PartitionState, b: PartitionState) =>
  a === b ||
  (a.leader === b.leader &&
    isEqual(a.possibleLeaders, b.possibleLeaders) &&
    a.leaderEpoch === b.leaderEpoch &&
    isSameSet(a.isr, b.isr) &&
    isEqual(a.replicas, b.replicas));

export function partitionChanges(
  at: number,
  earlier: PartitionState[],
  later: PartitionState[],
): PartitionChanges {
  if (earlier === later) return NO_PARTITION_CHANGES;
  const changes: PartitionChanges = { changed: [], moves: [], deletedTopics: [], growth: [] };
  const gone = new Map(partitionsByTopic(earlier));
  for (const [topic, states] of partitionsByTopic(later)) {
    const known = gone.get(topic) ?? [];
    // A topic cannot shrink, so one with fewer partitions is another topic.
    const past = states.length < known.length ? [] : known;
    if (past === known) gone.delete(topic);
    if (past.length > 0 && states.length > past.length) {
      changes.growth.push({ at, topic, before: past.length, after: states.length });
    }
    states.forEach((after) => {
      const before = past[after.partition];
      if (before && isSameState(before, after)) return;
      changes.changed.push(after);
      // An epoch that falls belongs to a topic made anew, or to a stale answer: nothing happened.
      const fell = (after.leaderEpoch ?? Infinity) < (before?.leaderEpoch ?? 0);
      if (before && !fell) changes.moves.push({ before, after });
    });
  }
  changes.deletedTopics = [...gone.keys()];
  return changes;
}

export function withAdditions(changes: PartitionChanges, moving: Reassignment[]): PartitionChanges {
  if (moving.length === 0 || changes.changed.length === 0) return changes;
  const additions = new Map(moving.map((move) => [partitionName(move), move.adding]));
  const changed = changes.changed.map((state) => {
    const adding = additions.get(partitionName(state));
    return adding ? { ...state, adding } : state;
  });
  return { ...changes, changed };
}

import {
  isOffline,
  lacksAReplica,
  partitionName,
  type PartitionState,
} from '@/lib/model/admin-snapshot';
import type { IsrEventCount } from '@/lib/model/history';

/** Worst first. `deleted` is for a partition whose topic was deleted during the range. */
export const PARTITION_CONDITIONS = [
  'offline',
  'under-min-isr',
  'under-replicated',
  'in-sync',
  'deleted',
] as const;
export type PartitionCondition = (typeof PARTITION_CONDITIONS)[number];

export interface RankedPartition extends PartitionState {
  name: string;
  condition: PartitionCondition;
  /** It was offline or short of a replica up to its deletion. */
  shortWhenDeleted: boolean;
  minIsr: number | null;
  shrinks: number;
  expands: number;
  leaderChanges: number;
}

function conditionOf(state: PartitionState, minIsr: number | null): PartitionCondition {
  if (isOffline(state)) return 'offline';
  if (!lacksAReplica(state)) return 'in-sync';
  return state.isr.length < (minIsr ?? 0) ? 'under-min-isr' : 'under-replicated';
}

export const isShort = ({ condition }: RankedPartition): boolean =>
  condition !== 'in-sync' && condition !== 'deleted';

/** Short of a replica at its last, or with a change of ISR or leader in the range. */
export const isTroubled = (row: RankedPartition): boolean =>
  isShort(row) || row.shortWhenDeleted || row.shrinks + row.expands + row.leaderChanges > 0;

interface RankingInput {
  /** As of the end of the range. */
  states: PartitionState[];
  /** The last states of those deleted during the range. */
  deleted: PartitionState[];
  counts: IsrEventCount[];
  minIsrOf: (topic: string) => number | null;
}

/** Those short of a replica first, then those that lost one most often; otherwise in the given order. */
export function rankPartitions({
  states,
  deleted,
  counts,
  minIsrOf,
}: RankingInput): RankedPartition[] {
  const topics = new Map<string, { minIsr: number | null; counts: IsrEventCount[] }>();
  function factsOf(topic: string) {
    let facts = topics.get(topic);
    if (!facts) topics.set(topic, (facts = { minIsr: minIsrOf(topic), counts: [] }));
    return facts;
  }
  for (const count of counts) factsOf(count.topic).counts[count.partition] = count;
  const urgency = (row: RankedPartition) =>
    isShort(row) || row.shortWhenDeleted
      ? PARTITION_CONDITIONS.indexOf(row.condition)
      : PARTITION_CONDITIONS.length;
  return [...states, ...deleted]
    .map((state, index): RankedPartition => {
      const { topic, partition, leader, possibleLeaders, leaderEpoch, replicas, isr, adding } =
        state;
      const name = partitionName(state);
      const { minIsr, counts: ofTopic } = factsOf(topic);
      const { shrinks = 0, expands = 0, leaderChanges = 0 } = ofTopic[partition] ?? {};
      const condition = conditionOf(state, minIsr);
      const isDeleted = index >= states.length;
      return {
        name,
        topic,
        partition,
        leader,
        possibleLeaders,
        leaderEpoch,
        replicas,
        isr,
        adding,
        condition: isDeleted ? 'deleted' : condition,
        shortWhenDeleted: isDeleted && condition !== 'in-sync',
        minIsr,
        shrinks,
        expands,
        leaderChanges,
      };
    })
    .sort(
      (a, b) =>
        urgency(a) - urgency(b) ||
        b.shrinks - a.shrinks ||
        b.expands - a.expands ||
        b.leaderChanges - a.leaderChanges,
    );
}

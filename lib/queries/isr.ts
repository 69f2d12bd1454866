import { replicaLanes } from '@/lib/analysis/isr/episodes';
import { rankPartitions, type RankedPartition } from '@/lib/analysis/isr/ranking';
import type { PartitionId } from '@/lib/model/admin-snapshot';
import type { Store } from '@/lib/store/store';
import type { ClusterScope } from './scope';

export interface PartitionFilter {
  topic?: string;
  partition?: number;
}

/** Every partition as of the end of the range, and those deleted in it; troubled ones first. */
export async function loadPartitions(
  { store, cluster, range }: ClusterScope,
  { topic, partition }: PartitionFilter,
): Promise<RankedPartition[]> {
  if (await store.isMetricsAlone(cluster.id, range)) return [];
  const [states, deleted, counts, configs] = await Promise.all([
    store.partitionsAt(cluster.id, range.to, { topic }),
    store.partitionsDeleted(cluster.id, range, { topic }),
    store.isrEventCounts(cluster.id, range, { topic }),
    store.configs(cluster.id, 'topic', topic, range.to),
  ]);
  const isWanted = (state: PartitionId) => partition === undefined || state.partition === partition;
  const ranked = rankPartitions({
    states: states.filter(isWanted),
    deleted: deleted.filter(isWanted),
    counts,
    minIsrOf: (name) => Number(configs.get(name)?.['min.insync.replicas']) || null,
  });
  if (topic !== undefined) return ranked;
  // Topics that come and go would bury the rest, so those are listed only for what happened to them.
  return ranked.filter(
    (row) =>
      row.condition !== 'deleted' ||
      row.shortWhenDeleted ||
      row.shrinks + row.expands + row.leaderChanges > 0,
  );
}

export const loadTimelines = (
  { store, cluster, range }: ClusterScope,
  partitions: RankedPartition[],
) =>
  Promise.all(
    partitions.map(async (partition) => {
      const states = await store.partitionHistory(cluster.id, range, partition);
      return { partition, lanes: replicaLanes(states, range) };
    }),
  );

export const loadIsrEvents = (
  { store, cluster, range }: ClusterScope,
  options: Parameters<Store['isrEvents']>[2],
) => store.isrEvents(cluster.id, range, options);

import { mapBrokers, type IsrMap } from '@/lib/analysis/isr/broker-map';
import { replicaLanes, unobservedSpans } from '@/lib/analysis/isr/episodes';
import { isTroubled, rankPartitions, type RankedPartition } from '@/lib/analysis/isr/ranking';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { PartitionFilter } from '@/lib/model/isr';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Store } from '@/lib/store/store';
import type { ClusterScope } from './scope';

const LOOK_BACK_MS = 7 * DAY_MS;
const EPISODE_MS = 30 * MINUTE_MS;

/** Made from the partitions' states, so it does not depend on how many events are listed. */
export async function loadIsrMap(
  { store, cluster, range }: ClusterScope,
  filter: PartitionFilter,
): Promise<IsrMap> {
  const [counts, coverage, ...known] = await Promise.all([
    store.replicaCounts(cluster.id, range, filter),
    store.coverage(cluster.id, range),
    store.knownBrokers(cluster.id, range.from),
    store.knownBrokers(cluster.id, range.to),
  ]);
  const racks = new Map(known.flat().map(({ id, rack }) => [id, rack]));
  const unseen = unobservedSpans(coverage, range);
  return mapBrokers({ range, counts, unseen, rackOf: (id) => racks.get(id) ?? null });
}

/** Flapping comes and goes, so a range without departures gets the last half hour that had some. */
export async function loadDepartures(
  { store, cluster, range }: ClusterScope,
  filter: PartitionFilter,
) {
  const during = await store.isrDepartures(cluster.id, range, filter);
  if (during.length > 0) return { during, earlier: [] };
  const before = { from: range.from - LOOK_BACK_MS, to: range.from - 1 };
  const earlier = await store.isrDepartures(cluster.id, before, { ...filter, lastMs: EPISODE_MS });
  return { during, earlier };
}

/** How many partitions there were at the end of the range, by topic. */
export const loadPartitionCounts = async (
  { store, cluster, range }: ClusterScope,
  filter: PartitionFilter,
) =>
  (await store.isMetricsAlone(cluster.id, range))
    ? []
    : store.partitionCounts(cluster.id, range.to, filter);

/** Every partition as of the end of the range, and those deleted in it; troubled ones first. */
export async function loadPartitions(
  { store, cluster, range }: ClusterScope,
  { topic, partition, broker }: PartitionFilter,
  { onlyTroubled = false } = {},
): Promise<RankedPartition[]> {
  if (await store.isMetricsAlone(cluster.id, range)) return [];
  const [states, deleted, counts, configs] = await Promise.all([
    onlyTroubled && topic === undefined
      ? store.unsettledPartitions(cluster.id, range)
      : store.partitionsAt(cluster.id, range.to, { topic }),
    store.partitionsDeleted(cluster.id, range, { topic }),
    store.isrEventCounts(cluster.id, range, { topic }),
    store.configs(cluster.id, 'topic', topic, range.to),
  ]);
  const isWanted = (state: PartitionState) =>
    (partition === undefined || state.partition === partition) &&
    (broker === undefined || state.replicas.includes(broker));
  const ranked = rankPartitions({
    states: states.filter(isWanted),
    deleted: deleted.filter(isWanted),
    counts,
    minIsrOf: (name) => Number(configs.get(name)?.['min.insync.replicas']) || null,
  });
  if (onlyTroubled) return ranked.filter(isTroubled);
  if (topic !== undefined) return ranked;
  // Topics that come and go would bury the rest, so those are listed only for what happened to them.
  return ranked.filter((row) => row.condition !== 'deleted' || isTroubled(row));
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

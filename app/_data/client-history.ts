import { limitOverTime } from '@/lib/analysis/quotas/limit-history';
import type { ClientSeries } from '@/lib/model/quota';
import type { ClusterScope } from './cluster-view';

/** For each identity, what `ClientCharts` draws. */
export async function loadClientHistories(
  { store, cluster, range }: ClusterScope,
  identities: ClientSeries[],
) {
  if (identities.length === 0) return [];
  const [series, atStart, changes] = await Promise.all([
    store.clientSeries(cluster.id, range, { series: identities }),
    store.quotasAt(cluster.id, range.from),
    store.quotaChanges(cluster.id, range),
  ]);
  // A bucket's sample may be from its very end, so it is held against the limit of that moment.
  const bucketEnds = series.times.map((time) => time + series.stepMs - 1);
  return identities.map((identity) => ({
    identity,
    series,
    limit: limitOverTime(atStart, changes, identity, bucketEnds),
  }));
}

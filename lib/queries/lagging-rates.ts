import type { BlindSpot } from '@/lib/model/finding';
import type { ClusterScope } from './scope';

/** Says which brokers gave only one-minute rates at the last poll of the range, if any did. */
export async function loadLaggingRates({
  store,
  cluster,
  range,
}: ClusterScope): Promise<BlindSpot | null> {
  const at = Math.min(range.to, cluster.lastPollAt ?? range.to);
  const run = (await store.coverage(cluster.id, { from: at, to: at })).at(-1);
  return run?.blindSpots.find(({ kind }) => kind === 'one-minute-rates') ?? null;
}

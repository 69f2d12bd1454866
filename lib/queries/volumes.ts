import { measured } from '@/lib/analysis/statistics';
import type { VolumeLine } from '@/lib/model/history';
import { pointsForRounds } from '@/lib/model/offsets-clock';
import type { ClusterScope } from './scope';

export const fullness = ({ peakUsedBytes, totalBytes }: VolumeLine) =>
  peakUsedBytes.map((used, bucket) => {
    const total = totalBytes[bucket];
    return used !== null && total ? used / total : null;
  });

export const loadVolumeSeries = ({ store, cluster, range }: ClusterScope) =>
  store.volumeSeries(cluster.id, range, { points: pointsForRounds(range, cluster.intervalMs) });

/** Each as it was last read in the range, the fullest first. */
export async function loadVolumes(scope: ClusterScope) {
  const { lines } = await loadVolumeSeries(scope);
  return lines
    .map((line) => {
      const [usedBytes = 0, totalBytes = 0] = [line.usedBytes, line.totalBytes].map((values) =>
        measured(values).at(-1),
      );
      return {
        broker: line.brokerId,
        path: line.path,
        usedBytes,
        totalBytes,
        share: usedBytes / totalBytes,
        peakShare: Math.max(...measured(fullness(line))),
      };
    })
    .sort((a, b) => b.share - a.share);
}

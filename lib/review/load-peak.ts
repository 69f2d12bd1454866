import { CAPACITY_SIGNALS, clusterHistory } from '@/lib/analysis/capacity/broker-history';
import type { ClusterHistory } from '@/lib/analysis/capacity/broker-history';
import { busiestFirst, busiestMoments } from '@/lib/analysis/capacity/failover/busiest-moment';
import type { Moment } from '@/lib/analysis/capacity/failover/busiest-moment';
import type { Placement } from '@/lib/analysis/capacity/failover/load-shift';
import type { PeakTraffic } from '@/lib/analysis/capacity/failover/partition-loads';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { ClusterRecord } from '@/lib/model/history';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import type { Store } from '@/lib/store/store';

/** A whole week in five-minute steps would be 60,000 rows for 30 brokers. */
const HOURS_SEARCHED = 6;
const PEAK_MS = 5 * MINUTE_MS;

interface Search {
  hourly: ClusterHistory;
  week: TimeRange;
  disturbances: TimeRange[];
}

/** The busiest five minutes of the busiest hours, or the whole hour once those have expired. */
export async function loadPeak(
  store: Store,
  clusterId: number,
  { hourly, week, disturbances }: Search,
): Promise<Moment | null> {
  const hours = busiestMoments(hourly, week, disturbances).slice(0, HOURS_SEARCHED);
  const brokers = hourly.brokers.map(({ id }) => id);
  const peaks = await Promise.all(
    hours.map(async (hour) => {
      const options = { signals: CAPACITY_SIGNALS, brokers, stepMs: PEAK_MS };
      const series = await store.brokerSeries(clusterId, hour.range, options);
      return busiestMoments(clusterHistory(series), hour.range, disturbances)[0] ?? hour;
    }),
  );
  return peaks.sort(busiestFirst)[0] ?? null;
}

export async function loadPeakTraffic(
  store: Store,
  clusterId: number,
  { range, brokers }: Moment,
): Promise<PeakTraffic> {
  const [topics, rates] = await Promise.all([
    store.topicSummaries(clusterId, range),
    store.partitionRates(clusterId, range),
  ]);
  return { brokers, topics, rates };
}

/** Only today's partitions are known: a topic that was deleted since is left out. */
export async function loadPlacement(
  store: Store,
  { id, lastPollAt }: ClusterRecord,
  { peakAt, end }: { peakAt: number; end: number },
): Promise<Placement> {
  const current = await store.partitions(id);
  const statesAt = (at: number): Promise<PartitionState[]> =>
    at >= (lastPollAt ?? 0) ? Promise.resolve(current) : store.partitionStatesAt(id, at, current);
  const [atPeak, latest] = await Promise.all([statesAt(peakAt), statesAt(end)]);
  return { atPeak, latest };
}

import { CAPACITY_SIGNALS, clusterHistory } from '@/lib/analysis/capacity/broker-history';
import type { ClusterHistory } from '@/lib/analysis/capacity/broker-history';
import { busiestFirst, busiestMoments } from '@/lib/analysis/capacity/failover/busiest-moment';
import type { Moment } from '@/lib/analysis/capacity/failover/busiest-moment';
import type { Placement } from '@/lib/analysis/capacity/failover/load-shift';
import type { PeakTraffic } from '@/lib/analysis/capacity/failover/partition-loads';
import { MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { brokerSeries } from './broker-series';
import { partitionRates } from './partition-rates';
import { partitionsAtBoth } from './partitions';
import { topicSummaries } from './topic-summaries';

/** A whole week in five-minute steps would be 60,000 rows for 30 brokers. */
const HOURS_SEARCHED = 6;
const PEAK_MS = 5 * MINUTE_MS;
const SHORTEST_PEAK_MS = 10 * SECOND_MS;

interface Search {
  hourly: ClusterHistory;
  week: TimeRange;
  disturbances: TimeRange[];
  measuredMs: number;
}

/** The busiest five minutes of the busiest hours, or the whole hour once those have expired. */
export async function peak(
  sql: Sql,
  clusterId: number,
  { hourly, week, disturbances, measuredMs }: Search,
): Promise<Moment | null> {
  const hours = busiestMoments(hourly, week, disturbances).slice(0, HOURS_SEARCHED);
  const brokers = hourly.brokers.map(({ id }) => id);
  // A history of a few minutes has a peak too, which one mean over all of it would hide.
  const stepMs = Math.min(PEAK_MS, Math.max(SHORTEST_PEAK_MS, measuredMs / 10));
  const peaks = await Promise.all(
    hours.map(async (hour) => {
      const options = { signals: CAPACITY_SIGNALS, brokers, stepMs };
      const series = await brokerSeries(sql, clusterId, hour.range, options);
      return busiestMoments(clusterHistory(series), hour.range, disturbances)[0] ?? hour;
    }),
  );
  return peaks.sort(busiestFirst)[0] ?? null;
}

export async function peakTraffic(
  sql: Sql,
  clusterId: number,
  { range, brokers }: Moment,
): Promise<PeakTraffic> {
  // Offsets are read less often than metrics, so a short peak may hold no reading of them.
  const margin = Math.max(0, PEAK_MS - 1 - (range.to - range.from)) / 2;
  const [topics, rates] = await Promise.all([
    topicSummaries(sql, clusterId, range),
    partitionRates(sql, clusterId, { from: range.from - margin, to: range.to + margin }),
  ]);
  return { brokers, topics, rates };
}

export async function placement(
  sql: Sql,
  clusterId: number,
  { peakAt, end }: { peakAt: number; end: number },
): Promise<Placement> {
  const [atPeak, latest] = await partitionsAtBoth(sql, clusterId, peakAt, end);
  const isAssumed = atPeak.length === 0 && latest.length > 0;
  return { atPeak: isAssumed ? latest : atPeak, latest, isAssumed };
}

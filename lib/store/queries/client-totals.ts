import type { ClientSeriesTotal } from '@/lib/model/history';
import type { ClientSeries } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { tallyClients, usageIn } from './client-summaries';

const larger = (most: number | null, value: number | null) =>
  value !== null && (most === null || value > most) ? value : most;

/** What `clientSummaries` gives, added up over the brokers, without keeping an object for each. */
export async function clientTotals(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  filter: Partial<ClientSeries> = {},
): Promise<ClientSeriesTotal[]> {
  const { tally, series } = await tallyClients(sql, clusterId, range, filter);
  return series.map(({ key: [clientId, user, quotaType, grouped], rows }) => {
    const throttledOn: number[] = [];
    let throttledSeconds = 0;
    let peakThrottleMs: number | null = null;
    let peakUsage: number | null = null;
    let used = 0;
    let seconds = 0;
    for (const row of rows) {
      const broker = usageIn(tally, row);
      if (broker.throttledSeconds > 0) throttledOn.push(broker.brokerId);
      throttledSeconds = Math.max(throttledSeconds, broker.throttledSeconds);
      peakThrottleMs = larger(peakThrottleMs, broker.peakThrottleMs);
      peakUsage = larger(peakUsage, broker.peakUsage);
      if (broker.meanUsage === null) continue;
      used += broker.meanUsage * broker.measuredSeconds;
      seconds = Math.max(seconds, broker.measuredSeconds);
    }
    return {
      clientId,
      user,
      quotaType,
      grouped,
      measuredOn: rows.map(({ source }) => source),
      throttledOn,
      throttledSeconds,
      peakThrottleMs,
      peakUsage,
      meanUsage: seconds ? used / seconds : null,
    };
  });
}

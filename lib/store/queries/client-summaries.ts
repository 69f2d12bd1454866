import type { ClientSummary } from '@/lib/model/history';
import type { ClientSeries } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import { meanOf, reported } from '../series/cell-values';
import { findKeys } from '../series/series-keys';
import { summarize } from '../series/summarize';
import type { Sql } from '../sql';

/** In the filter, null asks for series without that tag, and a part left out matches any. */
export async function clientSummaries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  filter: Partial<ClientSeries> = {},
): Promise<ClientSummary[]> {
  const only =
    filter.clientId === undefined
      ? undefined
      : await findKeys(sql, clusterId, 'client', { startingWith: [filter.clientId] });
  const totals = await summarize(sql, clusterId, 'client', range, only);

  const summaries = new Map<number, ClientSummary>();
  for (const total of totals.sort((a, b) => a.source - b.source)) {
    const [clientId, user, quotaType, grouped] = total.key;
    if (filter.user !== undefined && filter.user !== user) continue;
    if (filter.quotaType !== undefined && filter.quotaType !== quotaType) continue;
    const summary = summaries.get(total.id) ?? { clientId, user, quotaType, grouped, brokers: [] };
    summaries.set(total.id, summary);
    const cell = total.cell();
    summary.brokers.push({
      brokerId: total.source,
      meanUsage: meanOf(cell),
      peakUsage: reported(cell.peak),
      peakThrottleMs: reported(cell.peakThrottleMs),
      throttledSeconds: reported(cell.throttledSeconds) ?? 0,
      measuredSeconds: reported(Math.max(cell.seconds, cell.throttledSeconds)) ?? 0,
    });
  }
  return [...summaries.values()];
}

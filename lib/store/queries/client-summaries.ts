import { groupBy } from '@/lib/analysis/group-by';
import type { ClientSummary } from '@/lib/model/history';
import type { ClientSeries } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import { meanOf, reported } from '../series/cell-values';
import type { SeriesKeys } from '../series/kinds';
import { findKeys } from '../series/series-keys';
import { tallyRange } from '../series/summarize';
import type { Tally, TallyRow } from '../series/tally';
import type { Sql } from '../sql';

/**
 * Each series with its rows, by broker. In the filter, null asks for series without that tag, and
 * a part left out matches any.
 */
export async function tallyClients(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  filter: Partial<ClientSeries>,
) {
  const matches = ([, user, quotaType]: SeriesKeys['client']) =>
    (filter.user === undefined || filter.user === user) &&
    (filter.quotaType ?? quotaType) === quotaType;
  const ofClient =
    filter.clientId !== undefined &&
    (await findKeys(sql, clusterId, 'client', { startingWith: [filter.clientId] }));
  const only = ofClient ? new Map([...ofClient].filter(([, key]) => matches(key))) : matches;
  const tally = await tallyRange(sql, clusterId, 'client', range, only);
  const measured = tally.measuredRows().sort((a, b) => a.source - b.source);
  const series = [...groupBy(measured, (row) => row.series).values()];
  return { tally, series: series.map((rows) => ({ key: rows[0].key, rows })) };
}

export function usageIn(tally: Tally, row: TallyRow): ClientSummary['brokers'][number] {
  const cell = tally.cell(row);
  return {
    brokerId: row.source,
    meanUsage: meanOf(cell),
    peakUsage: reported(cell.peak),
    peakThrottleMs: reported(cell.peakThrottleMs),
    throttledSeconds: reported(cell.throttledSeconds) ?? 0,
    measuredSeconds: reported(Math.max(cell.seconds, cell.throttledSeconds)) ?? 0,
  };
}

export async function clientSummaries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  filter: Partial<ClientSeries> = {},
): Promise<ClientSummary[]> {
  const { tally, series } = await tallyClients(sql, clusterId, range, filter);
  return series.map(({ key: [clientId, user, quotaType, grouped], rows }) => ({
    clientId,
    user,
    quotaType,
    grouped,
    brokers: rows.map((row) => usageIn(tally, row)),
  }));
}

import type { ClientLine, TimeSeries } from '@/lib/model/history';
import type { ClientSeries } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import { meanOf, reported } from '../series/cell-values';
import { chart } from '../series/chart';
import type { SeriesKeys } from '../series/kinds';
import type { ChartOptions } from '../series/resolution';
import { keysById } from '../series/series-keys';
import type { Sql } from '../sql';
import { withRoles } from './node-states';

export async function clientSeries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  options: ChartOptions & { series: readonly ClientSeries[] },
): Promise<TimeSeries<ClientLine>> {
  const keys = keysById<'client'>(
    options.series.flatMap(({ clientId, user, quotaType }) =>
      [false, true].map((grouped): SeriesKeys['client'] => [clientId, user, quotaType, grouped]),
    ),
  );
  const found = await chart(sql, clusterId, 'client', range, { ...options, keys });
  const lines = found.lines.map(({ key: [clientId, user, quotaType], source, cells }) => {
    const buckets = cells();
    return {
      clientId,
      user,
      quotaType,
      brokerId: source,
      usage: buckets.map(meanOf),
      peakUsage: buckets.map((cell) => reported(cell.peak)),
      peakThrottleMs: buckets.map((cell) => reported(cell.peakThrottleMs)),
      throttledSeconds: buckets.map((cell) =>
        Number.isNaN(cell.peakThrottleMs) ? null : reported(cell.throttledSeconds),
      ),
    };
  });
  return withRoles(sql, clusterId, { ...found, lines });
}

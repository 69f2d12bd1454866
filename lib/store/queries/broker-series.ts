import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { BrokerLine, TimeSeries } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { signalValues } from '../series/cell-values';
import { chart } from '../series/chart';
import type { ChartOptions } from '../series/resolution';
import { keysById } from '../series/series-keys';
import type { Sql } from '../sql';
import { withRoles } from './node-states';

export async function brokerSeries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  options: ChartOptions & { signals: readonly BrokerSignal[]; brokers?: readonly number[] },
): Promise<TimeSeries<BrokerLine>> {
  const keys = keysById<'broker'>(options.signals.map((signal) => [signal]));
  const found = await chart(sql, clusterId, 'broker', range, {
    ...options,
    keys,
    sources: options.brokers,
  });
  const lines = found.lines.map(({ key: [signal], source, cells }) => {
    const buckets = cells().map((cell) => signalValues(signal, cell));
    return {
      brokerId: source,
      signal,
      values: buckets.map(({ value }) => value),
      lowest: buckets.map(({ lowest }) => lowest),
      highest: buckets.map(({ highest }) => highest),
    };
  });
  return withRoles(sql, clusterId, { ...found, lines });
}

import type { AddressSummary } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { reported } from '../series/cell-values';
import { summarize } from '../series/summarize';
import type { Sql } from '../sql';

export async function addressSummaries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
): Promise<AddressSummary[]> {
  const totals = await summarize(sql, clusterId, 'address', range);
  return totals.map(({ key: [ip], source, cell }) => ({
    ip,
    brokerId: source,
    peakConnectionsPerSec: reported(cell().peak) ?? 0,
  }));
}

import type { GroupLagLine, TimeSeries } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { reported } from '../series/cell-values';
import { chart } from '../series/chart';
import { LAG_PARTITIONS, WHOLE_CLUSTER } from '../series/kinds';
import type { ChartOptions } from '../series/resolution';
import { keysById } from '../series/series-keys';
import type { Sql } from '../sql';

/** Lag is each bucket's peak, and consumption its mean. */
export async function groupLagSeries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  options: ChartOptions & { groupId: string; topic: string },
): Promise<TimeSeries<GroupLagLine>> {
  const { groupId, topic } = options;
  const keys = keysById<'groupLag'>([[], [topic, groupId]]);
  const found = await chart(sql, clusterId, 'groupLag', range, {
    ...options,
    keys,
    sources: [WHOLE_CLUSTER],
  });
  const [offsetsRead, group] = found.lines;
  if (!offsetsRead || !group) return { ...found, lines: [] };

  // A round of offsets that leaves the group out found it idle and without lag.
  const present = group.cells(LAG_PARTITIONS);
  const idleSeconds = offsetsRead.cells().map(({ seconds }, bucket) => {
    const idle = seconds - (present[bucket]?.seconds ?? 0);
    return idle > seconds / 1000 ? idle : 0;
  });
  const peaks = (field: number) =>
    group
      .cells(field)
      .map(({ peak }, bucket) => reported(peak) ?? (idleSeconds[bucket] ? 0 : null));
  const consumedPerSec = group
    .cells(2)
    .map(({ sum, seconds }, bucket) => reported(sum / (seconds + (idleSeconds[bucket] ?? 0))));
  return {
    ...found,
    lines: [{ groupId, topic, lagRecords: peaks(0), lagSeconds: peaks(1), consumedPerSec }],
  };
}

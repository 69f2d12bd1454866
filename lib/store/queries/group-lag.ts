import type { GroupLag } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import { meanOf } from '../series/cell-values';
import { KINDS } from '../series/kinds';
import { findKeys } from '../series/series-keys';
import { summarize } from '../series/summarize';
import { POLLS } from '../series/tiers';
import type { Sql } from '../sql';
import { AT_IN_RANGE, rangeValues } from './in-range';

const COLUMNS = ['lagRecords', 'lagSeconds', 'consumedPerSec'] as const;

/** As of the last offsets read in the range. A group that was idle and had no lag is left out. */
export async function groupLag(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  filter: { topic?: string; groupId?: string } = {},
): Promise<(GroupLag & { at: number })[]> {
  const [last] = await sql.rows<{ at: number }>(
    `SELECT at FROM frames WHERE ${AT_IN_RANGE} AND kind = ${KINDS.groupLag.code} AND tier = ${POLLS}
     ORDER BY at DESC LIMIT 1`,
    rangeValues(clusterId, range),
  );
  if (!last) return [];
  const { at } = last;
  const only =
    filter.topic === undefined
      ? undefined
      : await findKeys(sql, clusterId, 'partitionLag', { startingWith: [filter.topic] });
  const totals = await summarize(sql, clusterId, 'partitionLag', { from: at, to: at }, only);

  const lags = new Map<string, GroupLag & { at: number }>();
  for (const { key, cell } of totals) {
    const [topic, groupId, partition] = key;
    if (filter.groupId !== undefined && filter.groupId !== groupId) continue;
    const name = JSON.stringify([topic, groupId]);
    const lag = lags.get(name) ?? {
      at,
      groupId,
      topic,
      lagRecords: [],
      lagSeconds: [],
      consumedPerSec: [],
    };
    lags.set(name, lag);
    COLUMNS.forEach((column, field) => {
      while (lag[column].length < partition) lag[column].push(null);
      lag[column][partition] = meanOf(cell(field));
    });
  }
  return [...lags.values()];
}

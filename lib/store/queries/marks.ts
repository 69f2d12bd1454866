import type { Mark } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';
import { AT_IN_RANGE, rangeValues } from './in-range';

const MOST_MARKS = 2_000;

export async function marks(sql: Sql, clusterId: number, range: TimeRange): Promise<Mark[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT document FROM marks WHERE ${AT_IN_RANGE} ORDER BY at DESC, id DESC LIMIT ${MOST_MARKS}`,
    rangeValues(clusterId, range),
  );
  return documentsOf<Mark>(rows).reverse();
}

/** `marks` gives only the latest of a range at a time. */
export async function allMarks(sql: Sql, clusterId: number, range: TimeRange): Promise<Mark[]> {
  const latest = await marks(sql, clusterId, range);
  if (!latest[0]) return [];
  return [...(await allMarks(sql, clusterId, { ...range, to: latest[0].at - 1 })), ...latest];
}

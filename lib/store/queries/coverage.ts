import type { Coverage } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';
import { COVERAGE_IN_RANGE, rangeValues } from './in-range';

export async function coverage(sql: Sql, clusterId: number, range: TimeRange): Promise<Coverage[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT document FROM coverage WHERE ${COVERAGE_IN_RANGE} ORDER BY since`,
    rangeValues(clusterId, range),
  );
  return documentsOf(rows);
}

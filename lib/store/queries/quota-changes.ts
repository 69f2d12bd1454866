import type { QuotaChange } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';
import { AT_IN_RANGE, rangeValues } from './in-range';

export async function quotaChanges(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
): Promise<QuotaChange[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT document FROM quota_changes WHERE ${AT_IN_RANGE} ORDER BY at, quota_id`,
    rangeValues(clusterId, range),
  );
  return documentsOf(rows);
}

import type { Incident } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import { incidentOf } from '../first-release';
import type { Sql } from '../sql';
import type { DocumentRow } from '../stored-forms';
import { rangeValues } from './in-range';

export async function incidents(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
): Promise<Incident[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT document FROM incidents
     WHERE cluster_id = $1 AND opened_at <= $3 AND (closed_at IS NULL OR closed_at >= $2)
     ORDER BY opened_at DESC, id`,
    rangeValues(clusterId, range),
  );
  return rows.map(incidentOf);
}

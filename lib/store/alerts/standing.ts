import type { AlertMessage } from '@/lib/model/alert';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';
import { NOW } from './clock';

/** A route's open alerts, and the resolutions that it was sent within `resolvedMs`. */
export async function standingAlerts(
  sql: Sql,
  clusterIds: number[],
  route: string,
  resolvedMs: number,
): Promise<AlertMessage[]> {
  return documentsOf(
    await sql.rows<DocumentRow>(
      `SELECT document FROM alerts
       WHERE cluster_id = ANY($1) AND route = $2 AND resolved_at IS NULL
       UNION ALL
       SELECT document FROM deliveries
       WHERE cluster_id = ANY($1) AND route = $2
         AND step = 'resolved' AND state <> 'waiting' AND due_at > ${NOW} - $3`,
      [clusterIds, route, resolvedMs],
    ),
  );
}

import type { Quota, QuotaChange } from '@/lib/model/quota';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';
import { isMetricsAlone } from './metrics-alone';

export async function quotasAt(sql: Sql, clusterId: number, at: number): Promise<Quota[] | null> {
  const values = [clusterId, Math.floor(at)];
  const wereRead = await sql.run(
    'SELECT FROM clusters WHERE id = $1 AND quotas_since <= $2',
    values,
  );
  // Those from before an outage that was filled in afterwards may have been edited during it.
  if (!wereRead || (await isMetricsAlone(sql, clusterId, { from: at, to: at }))) return null;
  const rows = await sql.rows<DocumentRow>(
    `SELECT DISTINCT ON (quota_id) document FROM quota_changes
     WHERE cluster_id = $1 AND at <= $2 ORDER BY quota_id, at DESC`,
    values,
  );
  return documentsOf<QuotaChange>(rows).flatMap(({ entity, key, after }) =>
    after === null ? [] : { entity, key, value: after },
  );
}

import type { ClientSeries } from '@/lib/model/quota';
import { KINDS, type SeriesKeys } from '../series/kinds';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';

const MOST_IDENTITIES = 50_000;

export async function clientIdentities(sql: Sql, clusterId: number): Promise<ClientSeries[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT key AS document FROM series WHERE cluster_id = $1 AND kind = $2
     ORDER BY used_until DESC, length(key) LIMIT ${MOST_IDENTITIES}`,
    [clusterId, KINDS.client.code],
  );
  return documentsOf<SeriesKeys['client']>(rows).map(([clientId, user, quotaType]) => ({
    clientId,
    user,
    quotaType,
  }));
}

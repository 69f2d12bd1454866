import type { ClusterRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import { holdsLease, requireLease } from '../leases/fence';
import type { Sql, SqlPool } from '../sql';
import { toStoredText, toStoredTextOrNull } from '../stored-forms';
import { CLUSTER_TABLES } from '../tables';

export type ClusterRegistration = Pick<ClusterRecord, 'name' | 'demo' | 'bootstrap' | 'diagnosis'>;

export async function deleteCluster(pool: SqlPool, clusterId: number): Promise<void> {
  await pool.transaction(async (sql) => {
    await sql.run('DELETE FROM clusters WHERE id = $1', [clusterId]);
    for (const table of CLUSTER_TABLES) {
      await sql.run(`DELETE FROM ${table} WHERE cluster_id = $1`, [clusterId]);
    }
  });
}

/** Demo data and real data never share an id: a real cluster replaces a demo of the same name. */
export async function registerCluster(
  pool: SqlPool,
  cluster: ClusterRegistration,
): Promise<number> {
  const { name, demo, bootstrap, diagnosis } = cluster;
  const [stored] = await pool.rows<{ id: number; demo: boolean }>(
    `INSERT INTO clusters (name, demo, document) VALUES ($1, $2, $3)
     ON CONFLICT (name) DO UPDATE SET document =
       CASE WHEN clusters.demo = excluded.demo THEN excluded.document ELSE clusters.document END
     RETURNING id, demo`,
    [toStoredText(name), demo, JSON.stringify({ bootstrap, diagnosis })],
  );
  if (stored?.demo === demo) return stored.id;
  if (!stored?.demo) {
    throw new InputError(
      'cluster-name-taken',
      `The database holds a real cluster named "${name}", which the demo would overwrite. Configure that cluster, or use another database.`,
    );
  }
  await deleteCluster(pool, stored.id);
  return registerCluster(pool, cluster);
}

export async function setHalted(
  sql: Sql,
  clusterId: number,
  why: string | null,
  epoch: number | null,
): Promise<void> {
  const changed = await sql.run(
    `UPDATE clusters SET halted = $2 WHERE id = $1 AND ${holdsLease('$3')}`,
    [clusterId, toStoredTextOrNull(why), epoch],
  );
  if (changed === 0) await requireLease(sql, clusterId, epoch);
}

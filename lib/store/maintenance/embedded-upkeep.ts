import type { Sql } from '../sql';
import { CLUSTER_TABLES } from '../tables';

/** PGlite has no autovacuum and no checkpointer, and without them its files only grow. */
export async function vacuumAndCheckpoint(sql: Sql): Promise<void> {
  for (const table of ['clusters', ...CLUSTER_TABLES.filter((name) => name !== 'frames')]) {
    await sql.run(`VACUUM (ANALYZE) ${table}`);
  }
  await sql.run('CHECKPOINT');
}

import type { Logger } from '@/lib/model/logger';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatBytes } from '@/lib/model/units';
import { KINDS } from '../series/kinds';
import { POLLS } from '../series/tiers';
import type { Sql } from '../sql';
import { CLUSTER_TABLES } from '../tables';

/** About a fifth of what 30 brokers with 600 client series each write. See docs/storage.md. */
const MOST_BYTES_PER_MINUTE = 256 * 2 ** 10;

/** PGlite has no autovacuum and no checkpointer, and without them its files only grow. */
export async function vacuumAndCheckpoint(sql: Sql): Promise<void> {
  for (const table of ['clusters', ...CLUSTER_TABLES.filter((name) => name !== 'frames')]) {
    await sql.run(`VACUUM (ANALYZE) ${table}`);
  }
  await sql.run('CHECKPOINT');
}

export async function warnIfOutgrown(sql: Sql, logger: Logger, now: number): Promise<boolean> {
  const [{ bytes } = { bytes: 0 }] = await sql.rows<{ bytes: number }>(
    `SELECT coalesce(sum(length(dense) + length(sparse)), 0) AS bytes FROM frames
     WHERE cluster_id = ANY(ARRAY(SELECT id FROM clusters WHERE NOT demo)) AND kind = ANY($3)
       AND tier = ${POLLS} AND at > $1 AND at <= $2`,
    [now - MINUTE_MS, now, Object.values(KINDS).map(({ code }) => code)],
  );
  if (bytes <= MOST_BYTES_PER_MINUTE) return false;
  logger.warn(
    `The embedded database is taking ${formatBytes(bytes)} of samples a minute, and is meant for ${formatBytes(MOST_BYTES_PER_MINUTE)}. Pages will be slow: set DATABASE_URL to a PostgreSQL server, or poll less often.`,
  );
  return true;
}

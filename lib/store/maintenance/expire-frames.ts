import type { Retention } from '@/lib/model/cluster-settings';
import { listPartitions, lockPartitions, type TablePartition } from '../series/table-partitions';
import { ALL_TIERS, TIERS } from '../series/tiers';
import type { Sql, SqlPool } from '../sql';
import { LOCK_NOT_AVAILABLE, sqlState } from '../sql-state';

async function drop(sql: Sql, { name, tier, from, before }: TablePartition): Promise<boolean> {
  // Polls queue behind a waiting DROP, so it gives way to a long read and tries again next time.
  await sql.run("SET LOCAL lock_timeout = '500ms'");
  await lockPartitions(sql);
  await sql.run('LOCK TABLE ONLY frames');
  const isStillNeeded = await sql.run(
    'SELECT FROM pending_folds WHERE tier <= $1 AND at >= $2 AND at < $3 LIMIT 1',
    [tier + 1, from, before],
  );
  if (isStillNeeded) return false;
  await sql.run(
    `INSERT INTO tier_horizons (cluster_id, tier, expired_before)
     SELECT id, $1, $2 FROM clusters WHERE first_poll_at < $2
     ON CONFLICT (cluster_id, tier) DO UPDATE
       SET expired_before = greatest(tier_horizons.expired_before, excluded.expired_before)`,
    [tier, before],
  );
  await sql.run(`DROP TABLE IF EXISTS ${name}`);
  await sql.run('DELETE FROM series_lists WHERE tier = $1 AND used_until <= $2', [tier, before]);
  return true;
}

/** Drops the table partitions that are wholly past their retention and folded. */
export async function expireFrames(
  pool: SqlPool,
  retention: Retention,
  now: number,
): Promise<void> {
  let keptMs = 0;
  for (const tier of ALL_TIERS) {
    // A tier never expires before a finer one, or a range would have a hole.
    keptMs = Math.max(keptMs, retention[TIERS[tier].retention]);
    for (const partition of await listPartitions(pool, tier)) {
      if (partition.before > now - keptMs) break;
      const isGone = await pool
        .transaction((sql) => drop(sql, partition))
        .catch((error: unknown) => {
          if (sqlState(error) !== LOCK_NOT_AVAILABLE) throw error;
          return false;
        });
      if (!isGone) return;
    }
  }
}

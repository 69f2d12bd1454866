import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { ensurePartition } from '@/lib/store/series/table-partitions';
import { floorTo, TIERS, type Tier } from '@/lib/store/series/tiers';
import type { SqlPool } from '@/lib/store/sql';

/**
 * Fills the time before `start` with copies of the frames that follow it. It leaves out the stretches
 * of the finer tiers that no measured query reads, which would take gigabytes.
 */
export async function copyHistory(pool: SqlPool, start: number, now: number): Promise<void> {
  const monthAgo = now - 30 * DAY_MS;
  const stretches: [Tier, number, number][] = [
    [0, now - HOUR_MS, start],
    [0, now - DAY_MS, now - DAY_MS + 5 * MINUTE_MS],
    [1, now - DAY_MS, start],
    [1, monthAgo, monthAgo + HOUR_MS],
    [2, now - 35 * DAY_MS, start],
    [3, now - 35 * DAY_MS, start],
  ];
  for (const [tier, from, before] of stretches) {
    const stepMs = Math.max(TIERS[tier].periodMs, MINUTE_MS);
    for (let at = floorTo(from, stepMs); at < before; at += stepMs) {
      await ensurePartition(pool, tier, at);
      await pool.run(
        `INSERT INTO frames SELECT cluster_id, kind, tier, at - $2 + $4, list_id, source, seconds, dense, sparse
         FROM frames WHERE tier = $1 AND at >= $2 AND at < $3`,
        [tier, start, start + stepMs, at],
      );
    }
  }
  await pool.run('INSERT INTO tier_horizons SELECT id, 0, $1 FROM clusters', [start - 2 * DAY_MS]);
  await pool.run('VACUUM ANALYZE');
}

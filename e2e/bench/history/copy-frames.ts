import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { WHOLE_CLUSTER } from '@/lib/store/series/kinds';
import { ensurePartition, partitionOf } from '@/lib/store/series/table-partitions';
import { ALL_TIERS, ceilTo, floorTo, POLLS, TIERS, type Tier } from '@/lib/store/series/tiers';
import type { SqlPool } from '@/lib/store/sql';
import { INTERVAL_MS } from '../fleet/shape';
import { HISTORY_MS } from './template';

const STEPS_AT_ONCE = 100;

export const stepOf = (tier: Tier): number => Math.max(TIERS[tier].periodMs, INTERVAL_MS);

const keptMs = (tier: Tier) => Math.min(HISTORY_MS, DEFAULT_RETENTION[TIERS[tier].retention]);

/** Row by row in the order of time, as a collector would, so that pages and indexes fill alike. */
async function copyTier(pool: SqlPool, tier: Tier, from: number, before: number): Promise<void> {
  const stepMs = stepOf(tier);
  for (let at = ceilTo(from, stepMs); at < before;) {
    const partition = partitionOf(tier, at);
    await ensurePartition(pool, tier, at);
    // This only spares the disk a second copy of gigabytes. Sizes and reads are the same.
    await pool.run(`ALTER TABLE ${partition.name} SET UNLOGGED`);
    // Autovacuum would have seen these over 35 days, not all at once while answers are timed.
    await pool.run(`ALTER TABLE ${partition.name} SET (autovacuum_enabled = false)`);
    const end = Math.min(before, partition.before, at + STEPS_AT_ONCE * stepMs);
    await pool.run(
      `INSERT INTO ${partition.name}
       SELECT cluster_id, kind, tier, time, list_id, source,
         CASE WHEN tier = ${POLLS} AND source = ${WHOLE_CLUSTER} THEN 60 ELSE ${stepMs / SECOND_MS} END, dense, sparse
       FROM generate_series($2::bigint, $3, $4) time, LATERAL (
         SELECT * FROM template
         WHERE tier = $1 AND (source <> ${WHOLE_CLUSTER} OR time % ${MINUTE_MS} = 0) OFFSET 0) frames`,
      [tier, at, end - 1, stepMs],
    );
    at = ceilTo(end, stepMs);
  }
}

/** Fills each tier between two shares of what it holds at `now`: 0 is the present, 1 the oldest. */
export async function copyFrames(pool: SqlPool, now: number, newest: number, oldest: number) {
  await Promise.all(
    ALL_TIERS.map((tier) => {
      const edge = (share: number) => floorTo(now - share * keptMs(tier), stepOf(tier));
      return copyTier(pool, tier, edge(oldest), edge(newest));
    }),
  );
  await pool.run(
    `INSERT INTO tier_horizons SELECT id, ${POLLS}, $1 FROM clusters
     ON CONFLICT (cluster_id, tier) DO UPDATE SET expired_before = excluded.expired_before`,
    [now - oldest * keptMs(POLLS)],
  );
}

/** Brings history that ends at `from` up to `now`, as a collector that had just stopped leaves it. */
export async function catchUp(pool: SqlPool, from: number, now: number): Promise<void> {
  for (const tier of ALL_TIERS) {
    const [begun, open] = [floorTo(from, stepOf(tier)), floorTo(now, stepOf(tier))];
    await copyTier(pool, tier, begun, open);
    if (tier === POLLS) continue;
    await pool.run('DELETE FROM pending_folds WHERE tier = $1', [tier]);
    await pool.run('INSERT INTO pending_folds SELECT id, $1, $2 FROM clusters', [tier, open]);
  }
  await pool.run('UPDATE clusters SET last_poll_at = $1', [now]);
  await pool.run(
    `UPDATE coverage SET until = $1, document = jsonb_set(document::jsonb, '{until}', to_jsonb($1::bigint))
     WHERE since = (SELECT max(since) FROM coverage)`,
    [now],
  );
}

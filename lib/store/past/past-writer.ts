import type { BackfillState, BegunStretch, Stitched, Stretch } from '@/lib/model/backfill';
import type { Judgement } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import type { Connection } from '../connection';
import { requireLease } from '../leases/fence';
import { foldsDue } from '../maintenance/fold';
import { clusterDocument } from '../queries/cluster-document';
import { diagnosisMemory } from '../queries/collector-memory';
import { knownBrokers } from '../queries/node-states';
import { KIND_CODES } from '../series/kinds';
import { ensurePartition } from '../series/table-partitions';
import { DAYS, FIVE_MINUTES, floorTo, HOURS, partitionEnd, POLLS, TIERS } from '../series/tiers';
import type { Sql } from '../sql';
import { putRows } from '../writes/put-rows';
import { missingMetrics } from './missing';
import { keepPastCharts, neighbours, writeStitched } from './past-judgement';
import { writePeriod, type PastPeriod } from './past-samples';

export type PastWriter = ReturnType<typeof createPastWriter>;

/** Stores one cluster's past. Each write also stores the backfill's state, and is safe to repeat. */
export function createPastWriter(connection: Connection, clusterId: number, epoch: number | null) {
  const pool = connection.writes;
  const load = (sql: Sql = pool) => clusterDocument(sql, clusterId, 'backfill');

  async function save(sql: Sql, state: BackfillState) {
    const row = { name: 'backfill', document: JSON.stringify(state) };
    await putRows(sql, 'cluster_documents', clusterId, [row], ['name']);
    // Last, because it keeps the lease from moving until the end.
    await requireLease(sql, clusterId, epoch);
  }

  /** Does the work unless the stored state shows that it is done, as when a commit's reply was lost. */
  async function once(
    stretch: Stretch,
    isDue: (stored: BegunStretch) => boolean,
    state: BackfillState,
    work: (sql: Sql) => Promise<void>,
  ) {
    await connection.requireSpace();
    await pool.transaction(async (sql) => {
      const stored = (await load(sql))?.begun.find(({ from }) => from === stretch.from);
      if (!stored || !isDue(stored)) return;
      await work(sql);
      await save(sql, state);
    });
  }

  return {
    load: () => load(),
    save: (state: BackfillState) => pool.transaction((sql) => save(sql, state)),
    missingMetrics: (from: number) => missingMetrics(pool, clusterId, from),
    neighbours: (range: TimeRange) => neighbours(pool, clusterId, range),
    brokers: () => knownBrokers(pool, clusterId),
    memory: (at: number) => diagnosisMemory(pool, clusterId, at),

    async firstPollAt(): Promise<number> {
      const [row] = await pool.rows<{ at: number | null }>(
        'SELECT first_poll_at AS at FROM clusters WHERE id = $1',
        [clusterId],
      );
      return row?.at ?? 0;
    },

    hasPollsIn: async ({ from, to }: Stretch) =>
      (await pool.run(
        'SELECT FROM coverage WHERE cluster_id = $1 AND since < $3 AND until >= $2 LIMIT 1',
        [clusterId, from, to],
      )) > 0,

    /** Says ahead of expiry that the stretch's polls are not kept, unless older ones still are. */
    async keepOnlyRollups({ from, to }: Stretch, before: number): Promise<void> {
      const horizon = Math.min(
        floorTo(before, TIERS[POLLS].partitionMs),
        partitionEnd(POLLS, to - 1),
      );
      if (from >= horizon) return;
      await pool.run(
        `INSERT INTO tier_horizons (cluster_id, tier, expired_before)
         SELECT $1::int, ${POLLS}, $2::bigint WHERE NOT EXISTS (
           SELECT FROM frames WHERE cluster_id = $1 AND kind = ANY($3) AND tier = ${POLLS} AND at < $2)
         ON CONFLICT (cluster_id, tier) DO UPDATE
           SET expired_before = greatest(tier_horizons.expired_before, excluded.expired_before)`,
        [clusterId, horizon, KIND_CODES],
      );
    },

    async writePeriod(stretch: BegunStretch, period: PastPeriod, state: BackfillState) {
      await ensurePartition(pool, POLLS, period.from);
      await once(
        stretch,
        ({ writtenTo }) => writtenTo < period.to,
        state,
        (sql) => writePeriod(sql, clusterId, period, stretch.hasBlindPolls),
      );
    },

    writeStitched: (
      stretch: Stretch,
      stitched: Stitched,
      measurements: Judgement['measurements'],
      state: BackfillState,
    ) =>
      once(
        stretch,
        ({ isJudged }) => !isJudged,
        state,
        (sql) => writeStitched(sql, clusterId, stitched, measurements),
      ),

    keepCharts: (stretch: Stretch) => keepPastCharts(pool, clusterId, stretch),

    /** Folds what is due now, and not within a minute. One that fails is left to maintenance, which reports it. */
    async fold(now: number, beforeEach: () => Promise<void>): Promise<void> {
      for (const tier of [FIVE_MINUTES, HOURS, DAYS]) {
        const spanMs = TIERS[tier === FIVE_MINUTES ? HOURS : tier].periodMs;
        for (const task of await foldsDue(pool, tier, now, spanMs)) {
          if (task.clusterId !== clusterId) continue;
          await beforeEach();
          const hasFailed = await task.run().then(
            () => false,
            () => true,
          );
          if (hasFailed) return;
        }
      }
    },
  };
}

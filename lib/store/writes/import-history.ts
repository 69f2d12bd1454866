import { groupBy } from '@/lib/analysis/group-by';
import type { PollBatch } from '@/lib/model/poll-batch';
import { DAY_MS } from '@/lib/model/time-range';
import type { Database } from '../database';
import { rollupFrames } from '../maintenance/rollup-frames';
import type { Kind } from '../series/kinds';
import { ensurePartition } from '../series/table-partitions';
import { Tally, type Frame } from '../series/tally';
import { DAYS, FIVE_MINUTES, floorTo, HOURS, partitionEnd, POLLS } from '../series/tiers';
import { TIERS, type Tier } from '../series/tiers';
import { writeLists, type NewFrame } from '../series/write-frames';
import type { Sql } from '../sql';
import type { Additions, Layout } from './layout';
import { packSamples } from './pack-frames';
import { writeSeries } from './samples';

export interface PastHistory {
  /** In order. Each lies within one period of the finest tier that it is stored in. */
  polls: PollBatch[];
  /** These two are whole hours. Earlier polls get only hourly and daily rollups. */
  fiveMinutesFrom: number;
  end: number;
}

interface Sample extends Frame {
  kind: Kind;
}

function sampleOf(at: number, { kind, source, seconds, list, builder }: NewFrame): Sample {
  const sparse = builder.sparse();
  const bytes = Buffer.concat([sparse, builder.dense]);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const layout = { format: kind.polls, view, sparseStart: 0, denseStart: sparse.length };
  return { kind, at, source, seconds, list: { ids: list.ids, places: null }, ...layout };
}

const rollUp = (samples: Sample[], tier: Tier) =>
  [...groupBy(samples, ({ at }) => floorTo(at, TIERS[tier].periodMs))].flatMap(([at, ofPeriod]) =>
    [...groupBy(ofPeriod, ({ kind }) => kind)].flatMap(([kind, ofKind]) => {
      const tally = new Tally(kind.fields);
      for (const sample of ofKind) tally.add(sample);
      return rollupFrames(kind, tier, tally).map((frame) => ({ ...frame, at }));
    }),
  );

async function writeTier(
  sql: Sql,
  clusterId: number,
  tier: Tier,
  frames: ReturnType<typeof rollUp>,
) {
  const lists = frames.map(({ list }) => list);
  await writeLists(sql, { clusterId, tier, at: frames.at(-1)?.at ?? 0 }, lists);
  await sql.run(
    `INSERT INTO frames (cluster_id, tier, at, kind, source, list_id, seconds, dense, sparse)
     SELECT $1, $2, * FROM unnest(
       $3::bigint[], $4::smallint[], $5::int[], $6::bigint[], $7::real[], $8::bytea[], $9::bytea[])`,
    [
      clusterId,
      tier,
      frames.map(({ at }) => at),
      frames.map(({ kind }) => kind.code),
      frames.map(({ source }) => source),
      lists.map(({ id }) => id),
      frames.map(({ seconds }) => seconds),
      frames.map(({ builder }) => builder.dense),
      frames.map(({ builder }) => builder.sparse()),
    ],
  );
}

/**
 * Stores the samples of a new cluster's past as they would be once folded and expired. Writing and
 * folding five weeks of polls one by one would take minutes.
 */
export async function importHistory(
  { connection: { writes: pool } }: Database,
  clusterId: number,
  { polls, fiveMinutesFrom, end }: PastHistory,
): Promise<void> {
  const layouts = new Map<string, Layout>();
  const additions: Additions = { series: new Map(), lists: [] };
  const samples = polls.flatMap((poll) =>
    packSamples(poll, layouts, additions).map((frame) => sampleOf(poll.at, frame)),
  );
  const lastDay = floorTo(end, DAY_MS);
  const tiers = [
    [FIVE_MINUTES, samples.filter(({ at }) => at >= fiveMinutesFrom)],
    [HOURS, samples],
    [DAYS, samples.filter(({ at }) => at < lastDay)],
  ] as const;
  for (const [tier, ofTier] of tiers) {
    for (const [, [{ at }]] of groupBy(ofTier, ({ at }) => partitionEnd(tier, at))) {
      await ensurePartition(pool, tier, at);
    }
  }

  await pool.transaction(async (sql) => {
    for (const [tier, ofTier] of tiers) await writeTier(sql, clusterId, tier, rollUp(ofTier, tier));
    await writeSeries(sql, clusterId, end, [...additions.series.values()]);
    await sql.run(
      `INSERT INTO tier_horizons (cluster_id, tier, expired_before)
       VALUES ($1, ${POLLS}, $2), ($1, ${FIVE_MINUTES}, $3)`,
      [clusterId, end, fiveMinutesFrom],
    );
    // The last day is folded in the usual way, together with whatever follows.
    await sql.run(
      `INSERT INTO pending_folds (cluster_id, tier, at) VALUES ($1, ${DAYS}, $2) ON CONFLICT DO NOTHING`,
      [clusterId, lastDay],
    );
  });
}

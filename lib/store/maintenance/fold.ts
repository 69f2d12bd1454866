import { groupBy } from '@/lib/analysis/group-by';
import { SECOND_MS } from '@/lib/model/time-range';
import { foldsPutOff } from '../past/folds-put-off';
import { KIND_CODES, KINDS } from '../series/kinds';
import { IN_SEGMENT, readFrames, segmentValues, type Selection } from '../series/read-frames';
import type { Segment } from '../series/segments';
import { ensurePartition } from '../series/table-partitions';
import { Tally } from '../series/tally';
import {
  coarser,
  DAYS,
  finer,
  FIVE_MINUTES,
  floorTo,
  partitionEnd,
  TIERS,
  type Tier,
} from '../series/tiers';
import { writeFrames, writeLists } from '../series/write-frames';
import type { Sql, SqlPool } from '../sql';
import type { Task } from './fail-alone';
import { rollupFrames } from './rollup-frames';

/** Time for a period's last poll to arrive. One that comes later has the period folded again. */
const GRACE_MS = 30 * SECOND_MS;
/** Bounds a fold's memory, by the tier that it reads. A longer period sees more ids come and go. */
const SOURCES_AT_ONCE = [8, 1, 1, 1] as const;

/** The period's series, a few sources of one kind at a time. */
async function selectionsIn(sql: Sql, clusterId: number, { tier, from, before }: Segment) {
  const kinds = Object.values(KINDS).filter((kind) => kind.rollups);
  const rows = await sql.rows<{ code: number; sources: number[] }>(
    `SELECT kind AS code, array_agg(DISTINCT source) AS sources FROM frames
     WHERE cluster_id = $1 AND kind = ANY($2) AND tier = $3 AND at >= $4 AND at < $5 GROUP BY kind`,
    [clusterId, kinds.map(({ code }) => code), tier, from, before],
  );
  return kinds.flatMap((kind) => {
    const sources = rows.find(({ code }) => code === kind.code)?.sources ?? [];
    const selections: Selection[] = [];
    while (sources.length > 0) {
      selections.push({ clusterId, kind, sources: sources.splice(0, SOURCES_AT_ONCE[tier]) });
    }
    return selections;
  });
}

/** Folds the periods from `at` to `before`, which lie within one period of the next tier. */
async function foldPeriods(sql: Sql, clusterId: number, period: Segment): Promise<void> {
  const { tier, from: at, before } = period;
  const key = [clusterId, tier, at, before];
  const isOurs = await sql.run(
    'DELETE FROM pending_folds WHERE cluster_id = $1 AND tier = $2 AND at >= $3 AND at < $4',
    key,
  );
  if (!isOurs) return;

  const parts = { ...period, tier: finer(tier) };
  // Past the finer tier's horizon, it holds only what came late. That is added to the rollup and
  // taken away, where otherwise the rollup is made afresh.
  const isAddition = await sql.run(
    'SELECT FROM tier_horizons WHERE cluster_id = $1 AND tier = $2 AND expired_before > $3',
    [clusterId, parts.tier, at],
  );
  const isRefold = await sql.run(
    'SELECT FROM frames WHERE cluster_id = $1 AND kind = ANY($5) AND tier = $2 AND at >= $3 AND at < $4 LIMIT 1',
    [...key, KIND_CODES],
  );

  const place = { clusterId, tier, at };
  for (const selection of await selectionsIn(sql, clusterId, parts)) {
    const read = [];
    for (const segment of isAddition && isRefold ? [parts, period] : [parts]) {
      read.push(await readFrames(sql, selection, segment));
    }
    for (const segment of [...(isAddition ? [parts] : []), ...(isRefold ? [period] : [])]) {
      await sql.run(`DELETE FROM frames WHERE ${IN_SEGMENT}`, segmentValues(selection, segment));
    }
    const periods = groupBy(read.flat(), (frame) => floorTo(frame.at, TIERS[tier].periodMs));
    const frames = [...periods].flatMap(([start, own]) => {
      const tally = new Tally(selection.kind.fields);
      for (const frame of own) tally.add(frame);
      return rollupFrames(selection.kind, tier, tally).map((frame) => ({ ...frame, at: start }));
    });
    await writeLists(
      sql,
      place,
      frames.map(({ list }) => list),
    );
    await writeFrames(sql, place, frames);
  }

  if (tier === DAYS) return;
  await sql.run(
    `INSERT INTO pending_folds (cluster_id, tier, at) VALUES ($1, $2, $3)
     ON CONFLICT (cluster_id, tier, at) DO UPDATE SET at = excluded.at`,
    [clusterId, coarser(tier), floorTo(at, TIERS[coarser(tier)].periodMs)],
  );
}

/**
 * A task for each period of the tier that has ended, oldest first. Each is a transaction. With
 * `spanMs`, a cluster's periods within one such span are one task, which is quicker for many.
 */
export async function foldsDue(
  pool: SqlPool,
  tier: Tier,
  now: number,
  spanMs: number = TIERS[tier].periodMs,
): Promise<Task[]> {
  const { periodMs } = TIERS[tier];
  const periods = await pool.rows<{ clusterId: number; at: number }>(
    'SELECT cluster_id AS "clusterId", at FROM pending_folds WHERE tier = $1 AND at <= $2 ORDER BY at',
    [tier, now - GRACE_MS - periodMs],
  );
  const isPutOff = tier === FIVE_MINUTES ? await foldsPutOff(pool, now) : () => false;
  const spans = groupBy(
    periods.filter((period) => !isPutOff(period)),
    ({ clusterId, at }) => `${clusterId} ${floorTo(at, spanMs)}`,
  );
  let readyEnd = 0;
  return [...spans.values()].map(([{ clusterId, at }, ...later]) => ({
    clusterId,
    key: String(at),
    async run() {
      if (partitionEnd(tier, at) !== readyEnd) await ensurePartition(pool, tier, at);
      readyEnd = partitionEnd(tier, at);
      const before = (later.at(-1)?.at ?? at) + periodMs;
      await pool.transaction((sql) => foldPeriods(sql, clusterId, { tier, from: at, before }));
    },
  }));
}

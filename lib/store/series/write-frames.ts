import type { Sql } from '../sql';
import { hashId } from '../stored-forms';
import { SLOTS_PER_FRAME, type FrameBuilder } from './frame-format';
import type { Kind } from './kinds';
import { partitionEnd, type Tier } from './tiers';

export interface SeriesList {
  id: number;
  ids: number[];
}

export interface NewFrame {
  kind: Kind;
  source: number;
  seconds: number;
  list: SeriesList;
  builder: FrameBuilder;
  /** Where frames of several times are written together. */
  at?: number;
}

export const seriesList = (ids: number[]): SeriesList => ({ id: hashId(ids.join()), ids });

/** Into as few frames as will hold them, of even size. */
export function splitIntoFrames<T>(series: readonly T[], kind: Kind): T[][] {
  const frames = Math.ceil(series.length / Math.floor(SLOTS_PER_FRAME / kind.fields));
  const size = Math.ceil(series.length / frames);
  return Array.from({ length: frames }, (_, index) =>
    series.slice(index * size, (index + 1) * size),
  ).filter((part) => part.length > 0);
}

export interface FramePlace {
  clusterId: number;
  tier: Tier;
  at: number;
}

/** Stores the lists, or keeps them for as long as the table partition that now refers to them. */
export async function writeLists(sql: Sql, place: FramePlace, lists: SeriesList[]): Promise<void> {
  if (lists.length === 0) return;
  const distinct = [...new Map(lists.map((list) => [list.id, list])).values()];
  const values = [place.clusterId, place.tier, partitionEnd(place.tier, place.at)];
  const kept = await sql.rows<{ id: number }>(
    `WITH extended AS (
       UPDATE series_lists SET used_until = $3
       WHERE cluster_id = $1 AND tier = $2 AND id = ANY($4::bigint[]) AND used_until < $3)
     SELECT id FROM series_lists WHERE cluster_id = $1 AND tier = $2 AND id = ANY($4::bigint[])`,
    [...values, distinct.map(({ id }) => id)],
  );
  const known = new Set(kept.map(({ id }) => id));
  const added = distinct.filter(({ id }) => !known.has(id));
  if (added.length === 0) return;
  await sql.run(
    `INSERT INTO series_lists (cluster_id, tier, used_until, id, series_ids)
     SELECT $1, $2, $3, id, ids::bigint[] FROM unnest($4::bigint[], $5::text[]) AS list(id, ids)
     ON CONFLICT DO NOTHING`,
    [...values, added.map(({ id }) => id), added.map(({ ids }) => `{${ids.join()}}`)],
  );
}

/** All values travel as one binary parameter, which the server cuts up. */
export async function writeFrames(sql: Sql, place: FramePlace, frames: NewFrame[]): Promise<void> {
  if (frames.length === 0) return;
  const parts = frames.map(({ builder }) => [builder.dense, builder.sparse()] as const);
  let offset = 1;
  const starts = parts.map(([dense, sparse]) => {
    const start = offset;
    offset += dense.length + sparse.length;
    return start;
  });
  await sql.run(
    `INSERT INTO frames (cluster_id, tier, at, kind, source, list_id, seconds, dense, sparse)
     SELECT $1, $2, at, kind, source, list_id, seconds,
       substring($4::bytea, start, dense), substring($4::bytea, start + dense, sparse)
     FROM unnest($3::bigint[], $5::smallint[], $6::int[], $7::bigint[], $8::real[], $9::int[], $10::int[], $11::int[])
       AS frame(at, kind, source, list_id, seconds, start, dense, sparse)
     ORDER BY kind, at, list_id, source`,
    [
      place.clusterId,
      place.tier,
      frames.map(({ at }) => at ?? place.at),
      Buffer.concat(parts.flat()),
      frames.map(({ kind }) => kind.code),
      frames.map(({ source }) => source),
      frames.map(({ list }) => list.id),
      frames.map(({ seconds }) => seconds),
      starts,
      parts.map(([dense]) => dense.length),
      parts.map(([, sparse]) => sparse.length),
    ],
    'write-frames',
  );
}

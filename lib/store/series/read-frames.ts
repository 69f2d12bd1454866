import type { Sql } from '../sql';
import { slotBytes } from './frame-format';
import { formatOf, type Kind } from './kinds';
import type { Segment } from './segments';
import type { Frame, FrameList } from './tally';

export interface Selection {
  clusterId: number;
  kind: Kind;
  /** Every series where absent. */
  ids?: readonly number[];
  /** Every source where absent. */
  sources?: readonly number[];
  /** The lists read so far, by id. The segments of a range mostly have the same ones. */
  lists?: Map<number, FrameList>;
}

/** With more series than this wanted from one frame, it is cheaper to send it whole. */
const MOST_SLICES = 32;

export const IN_SEGMENT = `cluster_id = $1 AND kind = $2 AND tier = $3 AND at >= $4 AND at < $5
  AND ($6::int[] IS NULL OR source = ANY($6))`;

export const segmentValues = (selection: Selection, { tier, from, before }: Segment): unknown[] => [
  selection.clusterId,
  selection.kind.code,
  tier,
  from,
  before,
  selection.sources ?? null,
];

async function readLists(sql: Sql, selection: Selection, segment: Segment) {
  const { lists = new Map<number, FrameList>() } = selection;
  const rows = await sql.rows<{ id: number; ids: number[] }>(
    `SELECT id, CASE WHEN id <> ALL($8::bigint[]) THEN to_json(series_ids) END AS ids FROM series_lists
     WHERE cluster_id = $1 AND tier = $3
       AND id = ANY(ARRAY(SELECT DISTINCT list_id FROM frames WHERE ${IN_SEGMENT}))
       AND ($7::bigint[] IS NULL OR EXISTS (SELECT FROM unnest(series_ids) s WHERE s = ANY($7)))`,
    [...segmentValues(selection, segment), selection.ids ?? null, [...lists.keys()]],
  );
  const wanted = selection.ids && new Set(selection.ids);
  return rows.map(({ id, ids }) => {
    const whole = lists.get(id) ?? { ids, places: null };
    lists.set(id, whole);
    const places =
      wanted && whole.ids.flatMap((series, place) => (wanted.has(series) ? [place] : []));
    return { id, whole, places };
  });
}

/** May give series that were not asked for, where frames are sent whole. */
export async function readFrames(
  sql: Sql,
  selection: Selection,
  segment: Segment,
): Promise<Frame[]> {
  const stored = await readLists(sql, selection, segment);
  if (stored.length === 0) return [];
  const format = formatOf(selection.kind, segment.tier);
  const width = slotBytes(format) * selection.kind.fields;
  const most = stored.reduce((max, { places }) => Math.max(max, places?.length ?? Infinity), 0);
  const slices = most <= MOST_SLICES ? most : 0;

  // For each slice, its offset in the frames of each list. Lists that need fewer repeat the first.
  const offsets = Array.from({ length: slices }, (_, slice) =>
    stored.map(({ places }) => (places?.[slice] ?? 0) * width + 1),
  );
  const dense = offsets.map(
    (_, slice) => `substring(dense, ($${8 + slice}::int[])[list], ${width})`,
  );
  const rows = await sql.rows<Omit<Frame, 'list' | 'format'> & { list: number }>(
    `SELECT at, source, seconds, list, ${dense.join(' || ') || 'dense'} AS dense, sparse
     FROM (SELECT *, array_position($7::bigint[], list_id) AS list FROM frames
           WHERE ${IN_SEGMENT} AND list_id + 0 = ANY($7::bigint[]) OFFSET 0) frames`,
    [...segmentValues(selection, segment), stored.map(({ id }) => id), ...offsets],
  );

  const lists = stored.map(({ whole, places }): FrameList => {
    if (!places || slices === 0) return whole;
    return {
      ids: places.map((place) => whole.ids[place] ?? 0),
      places: new Map(places.map((place, index) => [place, index])),
    };
  });
  return rows.map(({ at, source, seconds, list, dense, sparse }) => {
    return { at, source, seconds, dense, sparse, format, list: lists[list - 1] as FrameList };
  });
}

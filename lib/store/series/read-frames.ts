import type { NumericValue } from '../copy-out';
import type { Sql } from '../sql';
import { slotBytes, type FrameFormat } from './frame-format';
import { formatOf, type Kind } from './kinds';
import type { Segment } from './segments';
import { listsOf } from './series-lists';
import type { Frame, FrameList } from './tally';

export interface Selection {
  clusterId: number;
  kind: Kind;
  /** Every series where absent. */
  ids?: readonly number[];
  /** Every source where absent. */
  sources?: readonly number[];
}

/** With more series than this wanted from one frame, it is cheaper to send it whole. */
const MOST_SLICES = 32;

export const IN_SEGMENT = `cluster_id = $1 AND kind = $2 AND tier = $3 AND at >= $4 AND at < $5
  AND ($6::int[] IS NULL OR source = ANY($6))`;

export const segmentValues = (
  selection: Selection,
  { tier, from, before }: Segment,
): NumericValue[] => [
  selection.clusterId,
  selection.kind.code,
  tier,
  from,
  before,
  selection.sources ?? null,
];

/** The segment's lists that hold any wanted series, each with the places of those. */
export async function readLists(sql: Sql, selection: Selection, segment: Segment) {
  const { clusterId, ids } = selection;
  const used = await sql.rows<{ id: number }>(
    `SELECT DISTINCT list_id AS id FROM frames WHERE ${IN_SEGMENT}`,
    segmentValues(selection, segment),
  );
  const listIds = used.map(({ id }) => id);
  const wanted = ids && new Set(ids);
  return [...(await listsOf(sql, { clusterId, tier: segment.tier }, listIds, ids))]
    .map(([id, whole]) => ({ id, whole, places: wanted && placesIn(whole.ids, wanted) }))
    .filter(({ places }) => places?.length !== 0);
}

function placesIn(ids: number[], wanted: Set<number>): number[] {
  const places: number[] = [];
  ids.forEach((id, place) => wanted.has(id) && places.push(place));
  return places;
}

/** A source's frames come as one value, after its id: the driver takes longer over a row than a frame. */
const packed = (
  dense: string,
) => `int4send(source) || string_agg(int8send(at) || float4send(seconds)
  || int4send(list) || int4send(length(sparse)) || sparse || ${dense}, '')`;
const SOURCE_BYTES = 4;
const HEADER_BYTES = 20;

function unpack(
  bytes: Buffer,
  lists: FrameList[],
  format: FrameFormat,
  width: (list: FrameList) => number,
) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const source = view.getInt32(0);
  const frames: Frame[] = [];
  for (let start = SOURCE_BYTES; start < bytes.length;) {
    const list = lists[view.getInt32(start + 12) - 1] as FrameList;
    const sparseStart = start + HEADER_BYTES;
    const denseStart = sparseStart + view.getInt32(start + 16);
    frames.push({
      at: Number(view.getBigInt64(start)),
      seconds: view.getFloat32(start + 8),
      source,
      list,
      format,
      view,
      sparseStart,
      denseStart,
    });
    start = denseStart + width(list);
  }
  return frames;
}

/** May give series that were not asked for, where frames are sent whole. */
export async function readFrames(
  sql: Sql,
  selection: Selection,
  segment: Segment,
  /** Some of what `readLists` gave, to read only those. */
  chosen?: Awaited<ReturnType<typeof readLists>>,
): Promise<Frame[]> {
  const stored = chosen ?? (await readLists(sql, selection, segment));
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
  const rows = await sql.bytes(
    `SELECT ${packed(dense.join(' || ') || 'dense')}
     FROM (SELECT *, array_position($7::bigint[], list_id) AS list FROM frames
           WHERE ${IN_SEGMENT} AND list_id + 0 = ANY($7::bigint[]) OFFSET 0) frames
     GROUP BY source`,
    [...segmentValues(selection, segment), stored.map(({ id }) => id), ...offsets],
  );

  const lists = stored.map(({ whole, places }): FrameList => {
    if (!places || slices === 0) return whole;
    return {
      ids: places.map((place) => whole.ids[place] ?? 0),
      places: new Map(places.map((place, index) => [place, index])),
    };
  });
  const denseBytes = ({ ids }: FrameList) => (slices || ids.length) * width;
  return rows.flatMap((bytes) => unpack(bytes, lists, format, denseBytes));
}

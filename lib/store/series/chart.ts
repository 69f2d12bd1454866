import { groupBy } from '@/lib/analysis/group-by';
import type { TimeSeries } from '@/lib/model/history';
import { SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { COVERAGE_IN_RANGE, rangeValues } from '@/lib/store/queries/in-range';
import { nodeStatesAt } from '@/lib/store/queries/node-states';
import type { Sql } from '../sql';
import { KINDS, type KindName, type SeriesKeys } from './kinds';
import { readFrames } from './read-frames';
import { chooseResolution, type ChartOptions } from './resolution';
import { loadTierState, planSegments } from './segments';
import type { KeysById } from './series-keys';
import { Tally, type Cell } from './tally';
import { floorTo, POLLS } from './tiers';

export interface SeriesLine<Name extends KindName> {
  key: SeriesKeys[Name];
  source: number;
  cells: (field?: number) => Cell[];
}

async function longestIntervalMs(sql: Sql, clusterId: number, range: TimeRange) {
  const [row] = await sql.rows<{ ms: number | null }>(
    `SELECT max(interval_ms) AS ms FROM coverage WHERE ${COVERAGE_IN_RANGE}`,
    rangeValues(clusterId, range),
  );
  return row?.ms ?? SECOND_MS;
}

/** A line for each of the series on each source that measured it, in the order of `keys`. */
export async function chart<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  name: Name,
  range: TimeRange,
  options: ChartOptions & { keys: KeysById<Name>; sources?: readonly number[] },
): Promise<TimeSeries<SeriesLine<Name>>> {
  const { keys, sources } = options;
  const state = await loadTierState(sql, clusterId);
  if (options.hasPolls) state.horizons.fill(0);
  const { stepMs, tier } = chooseResolution(range, options, {
    intervalMs: await longestIntervalMs(sql, clusterId, range),
    sources: sources?.length ?? (await nodeStatesAt(sql, clusterId, range.to)).length,
    horizons: state.horizons,
  });
  const start = floorTo(range.from, stepMs);
  const bucketOf = (time: number) => Math.floor((time - start) / stepMs);
  const times = Array.from(
    { length: bucketOf(range.to) + 1 },
    (_, index) => start + index * stepMs,
  );

  const selection = { clusterId, kind: KINDS[name], ids: [...keys.keys()], sources };
  const tally = new Tally(selection.kind.fields, times.length, ({ ids }) =>
    ids.map((id) => keys.get(id)),
  );
  for (const segment of planSegments(range, tier, state)) {
    for (const frame of await readFrames(sql, selection, segment)) {
      const last = bucketOf(frame.at);
      // A sample that stands for several buckets fills them all, or a slow scrape would be a gap.
      const spanned = segment.tier === POLLS ? Math.round((frame.seconds * SECOND_MS) / stepMs) : 1;
      const first = Math.max(0, last - Math.max(1, spanned) + 1);
      for (let bucket = first; bucket <= last; bucket++) {
        tally.add(frame, bucket, 1 / (last - first + 1));
      }
    }
  }

  const rows = tally.measuredRows().sort((a, b) => a.source - b.source);
  const rowsOf = groupBy(rows, ({ id }) => id);
  const lines = [...keys].flatMap(([id, key]) =>
    (rowsOf.get(id) ?? []).map((row) => ({
      key,
      source: row.source,
      cells: (field?: number) => tally.line(row, field),
    })),
  );
  return { times, stepMs, lines };
}

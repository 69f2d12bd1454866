import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { KINDS, type KindName, type SeriesKeys } from './kinds';
import { readFrames } from './read-frames';
import { loadTierState, planSegments } from './segments';
import { keysOf, type KeysById } from './series-keys';
import { Tally, type Cell } from './tally';
import { DAYS, POLLS } from './tiers';

export interface SeriesTotal<Name extends KindName> {
  id: number;
  key: SeriesKeys[Name];
  source: number;
  cell: (field?: number) => Cell;
}

/** Totals over a range, by source, for the given series or for all that were measured. */
export async function summarize<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  name: Name,
  range: TimeRange,
  only?: KeysById<Name>,
): Promise<SeriesTotal<Name>[]> {
  const kind = KINDS[name];
  const selection = {
    clusterId,
    kind,
    ids: only && [...only.keys()],
  };
  const state = await loadTierState(sql, clusterId);
  const tally = new Tally(kind.fields);
  for (const segment of planSegments(range, kind.rollups ? DAYS : POLLS, state)) {
    for (const frame of await readFrames(sql, selection, segment)) tally.add(frame);
  }
  const rows = tally.measuredRows();
  const keys =
    only ??
    (await keysOf(
      sql,
      clusterId,
      name,
      rows.map(({ id }) => id),
    ));
  return rows.flatMap((row) => {
    const key = keys.get(row.id);
    if (!key) return [];
    return { id: row.id, key, source: row.source, cell: (field) => tally.cell(row, field) };
  });
}

import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { KINDS, type KindName, type SeriesKeys } from './kinds';
import { readFrames, readLists } from './read-frames';
import { loadTierState, planSegments } from './segments';
import { keysOf, type KeysById } from './series-keys';
import { Tally, type Cell, type TallyRow } from './tally';
import { DAYS, POLLS } from './tiers';

export interface SeriesTotal<Name extends KindName> {
  id: number;
  key: SeriesKeys[Name];
  source: number;
  cell: (field?: number) => Cell;
}

/** The series of these keys, or those whose key passes this test. */
type Only<Name extends KindName> = KeysById<Name> | ((key: SeriesKeys[Name]) => boolean);

/** Adds up a range. For a caller with too many rows to afford `summarize`'s object for each. */
export async function tallyRange<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  name: Name,
  range: TimeRange,
  only: Only<Name> = () => true,
) {
  const kind = KINDS[name];
  const isNamed = only instanceof Map;
  const keys: KeysById<Name> = isNamed ? only : new Map<number, SeriesKeys[Name]>();
  const isWanted = (id: number) => keys.has(id);
  const selection = { clusterId, kind, ids: isNamed ? [...only.keys()] : undefined };
  const state = await loadTierState(sql, clusterId);
  const tally = new Tally(kind.fields, 1, isWanted);

  for (const segment of planSegments(range, kind.rollups ? DAYS : POLLS, state)) {
    const lists = await readLists(sql, selection, segment);
    if (!isNamed) {
      const ids: number[] = [];
      for (const { whole } of lists) for (const id of whole.ids) if (!isWanted(id)) ids.push(id);
      for (const [id, key] of await keysOf(sql, clusterId, name, ids)) {
        if (only(key)) keys.set(id, key);
      }
    }
    const useful = lists.filter(({ whole }) => whole.ids.some(isWanted));
    for (const frame of await readFrames(sql, selection, segment, useful)) tally.add(frame);
  }
  return { tally, keyOf: ({ id }: TallyRow) => keys.get(id) as SeriesKeys[Name] };
}

/** Totals over a range, by source, for the given series or for all that were measured. */
export async function summarize<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  name: Name,
  range: TimeRange,
  only?: Only<Name>,
): Promise<SeriesTotal<Name>[]> {
  const { tally, keyOf } = await tallyRange(sql, clusterId, name, range, only);
  return tally.measuredRows().map((row) => ({
    id: row.id,
    key: keyOf(row),
    source: row.source,
    cell: (field) => tally.cell(row, field),
  }));
}

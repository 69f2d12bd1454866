import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { KINDS, type KindName, type SeriesKeys } from './kinds';
import { readFrames, readLists } from './read-frames';
import { loadTierState, planSegments } from './segments';
import { keysOfLists, type KeysById } from './series-keys';
import { Tally, type Cell, type FrameList, type KeysByPlace } from './tally';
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
): Promise<Tally<SeriesKeys[Name]>> {
  const kind = KINDS[name];
  const selection = { clusterId, kind, ids: only instanceof Map ? [...only.keys()] : undefined };
  const state = await loadTierState(sql, clusterId);
  const wanted = new Map<FrameList, KeysByPlace<SeriesKeys[Name]>>();
  const tally = new Tally<SeriesKeys[Name]>(kind.fields, 1, (list) =>
    only instanceof Map ? list.ids.map((id) => only.get(id)) : (wanted.get(list) ?? []),
  );

  for (const segment of planSegments(range, kind.rollups ? DAYS : POLLS, state)) {
    let lists = await readLists(sql, selection, segment);
    if (!(only instanceof Map)) {
      const added = lists.map(({ whole }) => whole).filter((list) => !wanted.has(list));
      const keys = await keysOfLists(sql, clusterId, name, added);
      added.forEach((list, index) =>
        wanted.set(list, keys[index]?.map((key) => (key && only(key) ? key : undefined)) ?? []),
      );
      lists = lists.filter(({ whole }) => wanted.get(whole)?.some(Boolean));
    }
    for (const frame of await readFrames(sql, selection, segment, lists)) tally.add(frame);
  }
  return tally;
}

/** Totals over a range, by source, for the given series or for all that were measured. */
export async function summarize<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  name: Name,
  range: TimeRange,
  only?: Only<Name>,
): Promise<SeriesTotal<Name>[]> {
  const tally = await tallyRange(sql, clusterId, name, range, only);
  return tally.measuredRows().map((row) => ({
    id: row.id,
    key: row.key,
    source: row.source,
    cell: (field) => tally.cell(row, field),
  }));
}

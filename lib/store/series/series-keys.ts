import { LRUCache } from 'lru-cache';
import type { Sql } from '../sql';
import { hashId } from '../stored-forms';
import { KINDS, type KindName, type SeriesKeys } from './kinds';
import type { FrameList, KeysByPlace } from './tally';

export const seriesId = (key: SeriesKeys[KindName]): number => hashId(JSON.stringify(key));

export type KeysById<Name extends KindName> = Map<number, SeriesKeys[Name]>;

export const keysById = <Name extends KindName>(keys: SeriesKeys[Name][]): KeysById<Name> =>
  new Map(keys.map((key) => [seriesId(key), key]));

/** The stored keys that have these ids, or that start with these parts. */
export async function findKeys<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  kind: Name,
  where: { ids: number[] } | { startingWith: (string | null)[] },
): Promise<KeysById<Name>> {
  const [condition, value] =
    'ids' in where
      ? ['id = ANY($3::bigint[])', where.ids]
      : ['starts_with(key, $3)', JSON.stringify(where.startingWith).slice(0, -1)];
  const [found] = await sql.rows<{ entries: string | null }>(
    `SELECT '[' || string_agg('[' || id || ',' || key || ']', ',') || ']' AS entries
     FROM series WHERE cluster_id = $1 AND kind = $2 AND ${condition}`,
    [clusterId, KINDS[kind].code, value],
  );
  return new Map(JSON.parse(found?.entries ?? '[]') as [number, SeriesKeys[Name]][]);
}

/** An id is the hash of its key, so an entry is true of any cluster, kind and database. */
const remembered = new LRUCache<number, SeriesKeys[KindName]>({
  maxSize: 100_000,
  sizeCalculation: () => 1,
});

/** The keys of these ids. The database is asked only for those not seen before. */
async function keysOf<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  kind: Name,
  ids: number[],
): Promise<KeysById<Name>> {
  const keys: KeysById<Name> = new Map();
  const unknown = new Set<number>();
  for (const id of ids) {
    const key = remembered.get(id) as SeriesKeys[Name] | undefined;
    if (key) keys.set(id, key);
    else unknown.add(id);
  }
  if (unknown.size === 0) return keys;
  for (const [id, key] of await findKeys(sql, clusterId, kind, { ids: [...unknown] })) {
    remembered.set(id, key);
    keys.set(id, key);
  }
  return keys;
}

/** Kept for as long as the list is. A 52-bit id is slow to look up, and a cluster has tens of thousands. */
const ofLists = new WeakMap<FrameList, KeysByPlace<unknown>>();

/** The keys of each list's series. A name that has expired is undefined. */
export async function keysOfLists<Name extends KindName>(
  sql: Sql,
  clusterId: number,
  kind: Name,
  lists: FrameList[],
): Promise<KeysByPlace<SeriesKeys[Name]>[]> {
  const unknown = lists.filter((list) => !ofLists.has(list)).flatMap(({ ids }) => ids);
  const found = await keysOf(sql, clusterId, kind, unknown);
  return lists.map((list) => {
    const known = ofLists.get(list);
    if (known) return known as KeysByPlace<SeriesKeys[Name]>;
    const keys = list.ids.map((id) => found.get(id));
    if (!keys.includes(undefined)) ofLists.set(list, keys);
    return keys;
  });
}

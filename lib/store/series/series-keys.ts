import type { Sql } from '../sql';
import { hashId } from '../stored-forms';
import { KINDS, type KindName, type SeriesKeys } from './kinds';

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

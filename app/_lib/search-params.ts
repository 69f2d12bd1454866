import { asEscape } from '@/lib/text/visible-name';

export type SearchParams = Record<string, string | string[] | undefined>;
export type Query = Record<string, string | undefined>;
export type QueryChanges = Record<string, string | number | null | undefined>;

export const entriesOf = (params: SearchParams): [string, string][] =>
  Object.entries(params).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );

/** For what must stand while the page refuses its address. Of a parameter that is given twice, the first counts. */
export const toQuery = (params: SearchParams): Query =>
  Object.fromEntries(
    Object.entries(params).map(([key, value]) => [key, Array.isArray(value) ? value[0] : value]),
  );

/** A URL cannot hold one. Its escape is read back as a pasted name is. */
const LONE_SURROGATE = /\p{Cs}/gu;

/** Null and undefined leave a parameter out. An empty string stays: a client id may be empty. */
export function withQuery(path: string, query: QueryChanges): string {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([key, value]) =>
      value == null ? [] : [[key, String(value).replace(LONE_SURROGATE, asEscape)]],
    ),
  ).toString();
  return search ? `${path}?${search}` : path;
}

/** The current page with some of its parameters changed. A new range forgets the old one's moment. */
export function changeQuery(query: Query, changes: QueryChanges): string {
  const at = 'from' in changes || 'to' in changes ? null : query.at;
  return withQuery('', { ...query, at, ...changes }) || '?';
}

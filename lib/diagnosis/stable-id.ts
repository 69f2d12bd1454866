/** FNV-1a */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

/** The same on every collector and in every replay, so that a retried write makes no duplicate, and on no other cluster. */
export const stableId = (cluster: string, key: string, since: number): string =>
  `${Math.round(since).toString(36)}-${shortHash(key + cluster)}${shortHash(cluster + key)}`;

/** The id that the same trouble would have had, had it begun at another time. */
export const idFrom = (id: string, since: number): string =>
  id.replace(/^[^-]*/, Math.round(since).toString(36));

/** The same on every collector and in every replay, so that a retried write makes no duplicate. */
export function stableId(key: string, since: number): string {
  // FNV-1a
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) {
    hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  }
  return `${Math.round(since).toString(36)}-${(hash >>> 0).toString(36)}`;
}

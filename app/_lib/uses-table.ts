import type { Query } from './search-params';

/** Whether the URL sorts, searches or pages that table. A fold around it then starts open. */
export const usesTable = (query: Query, id: string): boolean =>
  Object.keys(query).some((name) => name.startsWith(`${id}.`));

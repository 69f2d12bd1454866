import type { ReadAccess } from './connection';
import type { Database } from './database';
import { createStore, type Store } from './store';

// Next bundles its own copy of this module, so the two meet on globalThis.
const shared = globalThis as { brakelightReads?: ReadAccess };
let current: { reads: ReadAccess; store: Store } | undefined;

export function shareWithWeb(database: Database): void {
  shared.brakelightReads = database.connection.reads;
}

export function storeForWeb(): Promise<Store> {
  const reads = shared.brakelightReads;
  if (!reads) {
    return Promise.reject(
      new Error('No database is open. Start the pages with `brakelight serve`.'),
    );
  }
  if (current?.reads !== reads) current = { reads, store: createStore(reads) };
  return Promise.resolve(current.store);
}

import type { WebAccess } from '@/lib/model/web-access';
import type { Connection, ReadAccess } from './connection';
import type { Database } from './database';
import type { SqlPool } from './sql';
import { createStore, type Store } from './store';

// Next bundles its own copy of this module, so the two meet on globalThis.
const shared = globalThis as { brakelightWeb?: { connection: Connection; access?: WebAccess } };
let current: { reads: ReadAccess; store: Store } | undefined;

/** The database and its guard arrive together. Without a server, as in a route's test, there is none. */
export function shareWithWeb({ connection }: Database, access?: WebAccess): void {
  shared.brakelightWeb = { connection, access };
}

export const accessForWeb = (): WebAccess | undefined => shared.brakelightWeb?.access;

function connectionForWeb(): Promise<Connection> {
  return shared.brakelightWeb
    ? Promise.resolve(shared.brakelightWeb.connection)
    : Promise.reject(new Error('No database is open. Start the pages with `brakelight serve`.'));
}

export async function storeForWeb(): Promise<Store> {
  const { reads } = await connectionForWeb();
  if (current?.reads !== reads) current = { reads, store: createStore(reads) };
  return current.store;
}

export const writesForWeb = async (): Promise<SqlPool> => (await connectionForWeb()).writes;

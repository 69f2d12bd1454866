import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import { SIGN_IN_PATHS, type Viewer } from '@/lib/model/web-access';
import { accessForWeb, storeForWeb, writesForWeb } from '@/lib/store/shared-database';
import type { SqlPool } from '@/lib/store/sql';
import type { Store } from '@/lib/store/store';

/** Null both for a stranger and where no sign-in is needed. */
export const getViewer = cache(
  async (): Promise<Viewer | null> =>
    (await accessForWeb()?.signIn?.identify(await headers())) ?? null,
);

/** The web server turns strangers away first. This holds if a request ever gets round it. */
async function requireAccess(): Promise<void> {
  if (accessForWeb()?.signIn && !(await getViewer())) redirect(SIGN_IN_PATHS.page);
}

/** The one way for a page or a route to read stored data. */
export const getStore = (): Promise<Store> => requireAccess().then(storeForWeb);

/** The one way to write. Never use it in a GET: only other methods are kept from other sites. */
export const getWrites = (): Promise<SqlPool> => requireAccess().then(writesForWeb);

/** Asked after a failure, to tell a database that is down from a fault of our own. */
export const isDatabaseDown = (): Promise<boolean> =>
  storeForWeb()
    .then(async (store) => !(await store.ready()))
    .catch(() => true);

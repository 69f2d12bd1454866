import { cache } from 'react';
import { storeForWeb } from '@/lib/store/shared-database';
import type { Store } from '@/lib/store/store';

/** The one way for a page or a route to reach stored data. */
export const getStore = cache((): Promise<Store> => storeForWeb());

/** Asked after a failure, to tell a database that is down from a fault of our own. */
export const isDatabaseDown = (): Promise<boolean> =>
  storeForWeb()
    .then(async (store) => !(await store.ready()))
    .catch(() => true);

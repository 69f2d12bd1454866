import { oncePer } from '@/lib/analysis/once-per';
import type { RequestHeaders } from '@/lib/model/web-access';
import { accessForWeb, storeForWeb } from '@/lib/store/shared-database';
import type { Store } from '@/lib/store/store';
import { asMemberOf, operator, type Viewer } from './scope';
import { Sharing } from './sharing/sharing';

export { accessForWeb };
export { isCutOff, isDiskFull } from '@/lib/store/sql-state';

const sharingOf = oncePer((store: Store) => new Sharing(store));

/** The only way for a page or a route to get a viewer. Null for someone who must sign in first. */
export async function viewerOf(readHeaders: () => Promise<RequestHeaders>): Promise<Viewer | null> {
  const { signIn, teams } = accessForWeb() ?? {};
  const signedIn = signIn ? await signIn.identify(await readHeaders()) : null;
  if (signIn && !signedIn) return null;
  const sharing = sharingOf(await storeForWeb());
  const whole = { ...operator(sharing.store, teams), signedIn, sharing };
  if (!signedIn) return whole;
  const { role, memberOf } = signedIn;
  return role === 'member' ? asMemberOf(whole, memberOf) : { ...whole, role, memberOf };
}

/** Needs no viewer: probes ask it, and it tells a database that is down from a fault of our own. */
export const isDatabaseDown = (): Promise<boolean> =>
  storeForWeb()
    .then(async (store) => !(await store.ready()))
    .catch(() => true);

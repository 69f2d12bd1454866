import type { RequestHeaders } from '@/lib/model/web-access';
import { accessForWeb, storeForWeb } from '@/lib/store/shared-database';
import { asMemberOf, operator, type Viewer } from './scope';

export { accessForWeb };
export { isCutOff, isDiskFull } from '@/lib/store/sql-state';

/** The only way for a page or a route to get a viewer. Null for someone who must sign in first. */
export async function viewerOf(readHeaders: () => Promise<RequestHeaders>): Promise<Viewer | null> {
  const { signIn, teams } = accessForWeb() ?? {};
  const signedIn = signIn ? await signIn.identify(await readHeaders()) : null;
  if (signIn && !signedIn) return null;
  const whole = { ...operator(await storeForWeb(), teams), signedIn };
  if (!signedIn) return whole;
  const { role, memberOf } = signedIn;
  return role === 'member' ? asMemberOf(whole, memberOf) : { ...whole, role, memberOf };
}

/** Needs no viewer: probes ask it, and it tells a database that is down from a fault of our own. */
export const isDatabaseDown = (): Promise<boolean> =>
  storeForWeb()
    .then(async (store) => !(await store.ready()))
    .catch(() => true);

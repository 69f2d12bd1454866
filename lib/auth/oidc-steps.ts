import type { OidcSettings } from '@/lib/model/auth-settings';
import type { Logger } from '@/lib/model/logger';
import { MINUTE_MS } from '@/lib/model/time-range';
import { SIGN_IN_PATHS } from '@/lib/model/web-access';
import { limitAttempts } from './attempts';
import { createProvider, type Flow } from './oidc';
import { Rejection } from './replies';
import { sealedCookie } from './seals';
import { providerCredential, type Sessions } from './sessions';
import type { Step } from './sign-in-step';
import { originOf, type Site } from './site';

const FLOW_MS = 15 * MINUTE_MS;
/** Nothing can be guessed here. The limit only spares the provider and the log. */
const MOST_FAILURES = 100;

interface Surroundings {
  key: string;
  sessions: Sessions;
  site: Site;
  logger: Logger;
}

export function oidcSteps(oidc: OidcSettings, { key, sessions, site, logger }: Surroundings) {
  const provider = createProvider(oidc);
  const cookie = sealedCookie<Flow & { next: string }>(key, 'brakelight-sign-in', FLOW_MS);
  const attempts = limitAttempts('oidc', MOST_FAILURES, logger);

  const start: Step = async (visit) => {
    // Without publicUrl the server is on loopback, where the host name has been checked.
    const origin = originOf(site, visit.headers);
    const { flow, url } = await attempts.run(visit.address, () =>
      provider.start(origin + SIGN_IN_PATHS.callback, visit.url.searchParams.has('again')),
    );
    await cookie.write(visit, { ...flow, next: visit.next });
    return url.href;
  };

  const finish: Step = async (visit) => {
    const name = await attempts.run(visit.address, async () => {
      const flow = await cookie.read(visit.headers);
      visit.next = flow?.next ?? '/';
      if (!flow || flow.state !== visit.url.searchParams.get('state')) {
        const message = 'That sign-in has expired, or was begun in another tab. Try again.';
        throw new Rejection(400, 'sign-in-expired', message);
      }
      cookie.clear(visit);
      return provider.finish(flow, visit.url.search);
    });
    const credential = providerCredential(oidc);
    await sessions.begin(visit, { viewer: { name, method: 'oidc' }, credential }, visit.address);
    return visit.next;
  };

  return { start, finish };
}

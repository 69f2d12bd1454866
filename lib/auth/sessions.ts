import { randomUUID } from 'node:crypto';
import type { SignInSettings } from '@/lib/model/auth-settings';
import type { Logger } from '@/lib/model/logger';
import type { RequestHeaders, SignedIn } from '@/lib/model/web-access';
import type { SessionRecords } from '@/lib/store/session-records';
import { type Entitlement, OPERATOR, signedInAs } from './allow-list';
import { openGrants } from './grants';
import type { Account, Provider } from './oidc';
import { watchProviderSessions } from './provider-sessions';
import { sealedCookie } from './seals';
import type { Visit } from './sign-in-step';
import type { Site } from './site';
import { keepInSync } from './syncing';
import { holderOf } from './tokens';

type Person = Pick<SignedIn, 'name' | 'method'>;

/** Who was let in, and by which of the config's credentials. */
export interface Admission {
  viewer: Person;
  credential: string;
  /** For asking the provider again. */
  account?: Account;
  /** That of the lapsed session which this one carries on. */
  signedInAt?: number;
}

interface Session {
  id: string;
  viewer: Person;
  entitlement?: Entitlement;
  grant: string;
  signedInAt: number;
  expiresAt: number;
  /** For a provider's session: how long it holds until the provider has been asked again. */
  confirmedUntil?: number;
}

async function watchSignOuts(records: SessionRecords) {
  let stored = new Set(await records.ended());
  const own = new Set<string>();
  const syncing = keepInSync(async () => {
    stored = new Set(await records.ended());
    for (const id of own) if (stored.has(id)) own.delete(id);
  });
  return {
    has: (id: string) => own.has(id) || stored.has(id),
    add({ id, expiresAt }: Session) {
      own.add(id);
      syncing.write(() => records.end(id, expiresAt, Date.now()));
    },
    stop: () => syncing.stop(),
  };
}

interface Surroundings {
  key: string;
  site: Site;
  provider: Provider | null;
  records: SessionRecords;
  logger: Logger;
}

export type Sessions = Awaited<ReturnType<typeof openSessions>>;

export async function openSessions(settings: SignInSettings, surroundings: Surroundings) {
  const { oidc, sessionMs } = settings;
  const { key, site, provider, records, logger } = surroundings;
  const cookie = sealedCookie<Session>(key, site, 'brakelight-session', sessionMs);
  const grants = await openGrants(settings, key, records);
  const signOuts = await watchSignOuts(records);
  const checks =
    oidc && provider && (await watchProviderSessions(oidc, { ...surroundings, provider, grants }));

  /** Whatever the provider says of it. */
  async function read(headers: RequestHeaders): Promise<Session | null> {
    const session = await cookie.read(headers);
    if (!session || signOuts.has(session.id)) return null;
    const isInTime = Date.now() < Math.min(session.expiresAt, session.signedInAt + sessionMs);
    const granted = [...(await grants.current()).values()];
    return isInTime && granted.includes(session.grant) ? session : null;
  }

  return {
    async viewerOf(headers: RequestHeaders): Promise<SignedIn | null> {
      const session = await read(headers);
      if (!session) return null;
      const { id, viewer, grant, entitlement = OPERATOR, confirmedUntil = 0 } = session;
      // Roles and teams are looked up each time, so that a changed config applies at once.
      if (viewer.method === 'password') return { ...viewer, role: 'operator', memberOf: [] };
      if (viewer.method === 'token') {
        const [token] = [...(await grants.current())].find(([, held]) => held === grant) ?? [];
        return token === undefined ? null : holderOf(settings, token);
      }
      const holds = oidc && (await checks?.holds(id, confirmedUntil));
      return holds ? signedInAs(viewer.name, entitlement, oidc) : null;
    },
    /** When this browser signed in, if through the provider, which may then carry the session on. */
    async signedInAtProvider(headers: RequestHeaders): Promise<number | undefined> {
      const session = await read(headers);
      return session?.viewer.method === 'oidc' ? session.signedInAt : undefined;
    },
    async begin(visit: Visit, admission: Admission) {
      const { viewer, credential, account, signedInAt = Date.now() } = admission;
      const grant = (await grants.current()).get(credential) ?? '';
      const session = { id: randomUUID(), grant, signedInAt, expiresAt: signedInAt + sessionMs };
      const confirmedUntil = account && (await checks?.add(session, account));
      await cookie.write(visit, {
        ...session,
        viewer,
        entitlement: account?.entitlement,
        confirmedUntil,
      });
      logger.info('Signed in', { ...viewer, ...visit.client });
    },
    async end(visit: Visit) {
      const session = await read(visit.headers);
      cookie.clear(visit);
      if (!session) return;
      signOuts.add(session);
      logger.info('Signed out', { ...session.viewer });
    },
    async stop() {
      await checks?.stop();
      await Promise.all([signOuts.stop(), grants.stop()]);
    },
  };
}

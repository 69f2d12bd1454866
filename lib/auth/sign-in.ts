import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { SignInSettings } from '@/lib/model/auth-settings';
import type { Logger } from '@/lib/model/logger';
import { MINUTE_MS } from '@/lib/model/time-range';
import {
  type RequestHeaders,
  returnPath,
  SIGN_IN_PATHS,
  type WebAccess,
} from '@/lib/model/web-access';
import type { SessionRecords } from '@/lib/store/session-records';
import { clientReader } from './client-address';
import { admitByPassword, formStep } from './form-step';
import { oidcSteps } from './oidc-steps';
import { isFromPerson, redirect, Rejection } from './replies';
import { createSeal } from './seals';
import { openSessions } from './sessions';
import { signInPage, type Step, type Visit } from './sign-in-step';
import { isOverTls, type Site } from './site';
import { bearerIn, createTokens, secretsIn, wrongToken } from './tokens';

const PROBLEM_MS = 5 * MINUTE_MS;

const headersOf = ({ headers }: IncomingMessage): RequestHeaders => ({
  get: (name) => headers[name]?.toString() ?? null,
});

export async function openSignIn(
  settings: SignInSettings,
  { site, records, logger }: { site: Site; records: SessionRecords; logger: Logger },
) {
  const { oidc } = settings;
  if (oidc?.teamGroups?.length && oidc.allow.domains.length > 0) {
    logger.warn('Everyone in auth.oidc.allow.domains is an operator, whatever their team', {
      domains: oidc.allow.domains,
    });
  }
  const provider = oidc && (await import('./oidc')).createProvider(oidc);
  const key = await records.agreeOnKey(randomBytes(32).toString('base64url'));
  const sessions = await openSessions(settings, { key, site, provider, records, logger });
  const surroundings = { key, site, sessions, logger };
  const tokens = createTokens(settings, logger);
  const problems = createSeal<string>(key, 'problem', PROBLEM_MS);
  const clientOf = clientReader(settings.trustedProxies, site);
  const takesTokens = secretsIn(settings).length > 0;
  const secret = settings.password
    ? takesTokens
      ? 'either'
      : 'password'
    : takesTokens || !oidc
      ? 'token'
      : null;

  function admit(guess: string) {
    const { password } = settings;
    const admission = tokens.find(guess) ?? (password && admitByPassword(password, guess));
    if (admission) return admission;
    if (!password) throw wrongToken();
    const message = `That is not the password${takesTokens ? ', nor a token' : ''}.`;
    throw new Rejection(401, 'wrong-password', message);
  }

  const steps = new Map<string, Step>();
  steps.set(`POST ${SIGN_IN_PATHS.signOut}`, async (visit) => {
    await sessions.end(visit);
    return `${SIGN_IN_PATHS.page}?signed-out`;
  });
  if (secret) steps.set(`POST ${SIGN_IN_PATHS.form}`, formStep(admit, surroundings));
  if (oidc && provider) {
    const { start, finish } = oidcSteps(oidc, { ...surroundings, provider });
    steps.set(`GET ${SIGN_IN_PATHS.oidc}`, start).set(`GET ${SIGN_IN_PATHS.callback}`, finish);
  }

  async function explain(visit: Visit, error: unknown): Promise<string> {
    if (!(error instanceof Rejection)) throw error;
    if (error.status !== 429) {
      logger.warn('A sign-in failed', { ...visit.client, cause: error.message });
    }
    if (!isFromPerson(visit.request)) throw error;
    return signInPage(visit.next, await problems.seal(error.message));
  }

  const forPages: NonNullable<WebAccess['signIn']> = {
    choices: {
      secret,
      // On the public host, or the cookie would not be there when the provider sends people back.
      provider: oidc && {
        label: oidc.label,
        startUrl: (site.publicUrl ?? '') + SIGN_IN_PATHS.oidc,
      },
    },
    identify: async (headers) =>
      (await sessions.viewerOf(headers)) ?? tokens.find(bearerIn(headers) ?? '')?.viewer ?? null,
    readProblem: (sealed) => problems.open(sealed),
  };

  return {
    forPages,
    stop: () => sessions.stop(),

    /** False if the request is for no sign-in route. */
    async answer(request: IncomingMessage, response: ServerResponse, url: URL): Promise<boolean> {
      const step = steps.get(`${request.method} ${url.pathname}`);
      if (!step) return false;
      const visit: Visit = {
        request,
        response,
        url,
        headers: headersOf(request),
        overTls: isOverTls(site, headersOf(request)),
        client: clientOf(request),
        next: returnPath(url.searchParams.get('next')),
      };
      redirect(response, await step(visit).catch((error: unknown) => explain(visit, error)));
      return true;
    },

    /** Where to send a browser that is not signed in. The provider may renew a lapsed session unseen. */
    async wayIn(request: IncomingMessage): Promise<string> {
      const next = returnPath(request.url);
      if (!(await sessions.signedInAtProvider(headersOf(request)))) return signInPage(next);
      return `${SIGN_IN_PATHS.oidc}?${String(new URLSearchParams({ quietly: '', next }))}`;
    },

    /** False for a stranger. A wrong token is rejected, and counts as an attempt. */
    async isSignedIn(request: IncomingMessage): Promise<boolean> {
      const headers = headersOf(request);
      if (await sessions.viewerOf(headers)) return true;
      const token = bearerIn(headers);
      if (token === undefined) return false;
      await tokens.check(token, clientOf(request));
      return true;
    },
  };
}

import { isEqual } from 'es-toolkit';
import * as client from 'openid-client';
import type { OidcSettings } from '@/lib/model/auth-settings';
import {
  type Claims,
  type Entitlement,
  entitlementIn,
  everyoneIn,
  isGoogle,
  nameIn,
  OPERATOR,
  whyNotAllowed,
} from './allow-list';
import { Rejection } from './replies';

const TIMEOUT_SECONDS = 10;

/** How a provider says that it does not give this client or person `offline_access`. */
const NO_OFFLINE = /^(invalid_(scope|request)|not_allowed|unauthorized_client|consent_required)$/;
const NEEDS_PERSON = /^(login|interaction|consent|account_selection)_required$/;
/** These say nothing about the person: the provider is unwell, or our secret is being rotated. */
const NOT_ABOUT_PERSON = /^(server_error|temporarily_unavailable|slow_down|invalid_client)$/;

export interface Manner {
  /** `none` shows the person nothing, and `login` has them sign in anew. */
  prompt: 'none' | 'login' | null;
  /** Asks for a refresh token. */
  offline: boolean;
}

/** Someone whom the provider has vouched for. */
export interface Account {
  name: string;
  subject: string;
  refreshToken?: string;
  /** Absent in a session from before there were roles, which is an operator's. */
  entitlement?: Entitlement;
}

export interface Recheck {
  /** `unknown`: the provider is there, but can tell only through the person's browser. */
  verdict: 'allowed' | 'refused' | 'unknown' | 'unreachable';
  /** With the refresh token to use next. */
  account: Account;
  cause?: string;
}

/** What must be remembered while the browser is at the provider. */
export interface Flow {
  state: string;
  nonce: string;
  verifier: string;
  redirectUri: string;
  manner: Manner;
}

function causeOf(error: unknown): string {
  if (
    error instanceof client.ResponseBodyError ||
    error instanceof client.AuthorizationResponseError
  ) {
    return [error.error, error.error_description].filter(Boolean).join(': ');
  }
  if (error instanceof client.WWWAuthenticateChallengeError) {
    return error.cause[0]?.parameters.error ?? 'invalid_client';
  }
  if (!(error instanceof Error)) return String(error);
  if (error.cause instanceof Response) return `HTTP ${error.cause.status}, ${error.message}`;
  return error.cause instanceof Error ? causeOf(error.cause) : error.message;
}

const failure = (what: string) => (error: unknown) => {
  const cause = causeOf(error).slice(0, 300).replace(/\.$/, '');
  throw new Rejection(502, 'provider-failed', `${what} (${cause}).`);
};

/** The OAuth error that the provider answered with, if it did. */
async function errorCodeOf(error: unknown): Promise<string | undefined> {
  if (error instanceof client.AuthorizationResponseError) return error.error;
  if (error instanceof client.ResponseBodyError) {
    return error.status === 429 ? undefined : error.error;
  }
  // The library reads no body of a 5xx, under which a provider may still name a refusal.
  const { cause } = error as Error;
  const body: unknown = cause instanceof Response && (await cause.json().catch(() => null));
  const code = (body as Claims | null)?.error;
  return typeof code === 'string' && /^(invalid_\w+|access_denied)$/.test(code) ? code : undefined;
}

function discover(settings: OidcSettings) {
  const { issuer, clientId, clientAuth } = settings;
  const sendSecret = clientAuth === 'basic' ? client.ClientSecretBasic : client.ClientSecretPost;
  // Read at each request, as its file may have been rotated.
  const authenticate: client.ClientAuth = (...request) =>
    (settings.clientSecret === null ? client.None() : sendSecret(settings.clientSecret))(
      ...request,
    );
  return client.discovery(new URL(issuer), clientId, undefined, authenticate, {
    timeout: TIMEOUT_SECONDS,
    // The config allows http:// only on loopback.
    execute: issuer.startsWith('http:') ? [client.allowInsecureRequests] : [],
  });
}

/** The scopes and prompts of a sign-in, and whether they ask for a refresh token. */
export function wishesFor(settings: OidcSettings, offered: string[], { prompt, offline }: Manner) {
  const { issuer, scopes } = settings;
  // A provider may refuse the whole request for a scope that it does not know.
  const extras = [...(everyoneIn(settings).groups.length > 0 ? ['groups'] : []), 'offline_access'];
  const scope = (
    scopes ?? ['openid', 'email', 'profile', ...extras.filter((each) => offered.includes(each))]
  ).filter((each) => offline || each !== 'offline_access');
  const byAccessType = offline && isGoogle(issuer);
  const isOffline = byAccessType || scope.includes('offline_access');
  // The standard wants consent with offline access. Entra ID would then ask for an administrator.
  const isEntra = /(^|\.)(microsoftonline\.\w+|windows\.net)$/.test(new URL(issuer).hostname);
  const prompts = [
    prompt === 'login' && isGoogle(issuer) ? 'select_account' : prompt,
    isOffline && prompt !== 'none' && !isEntra && 'consent',
  ].filter(Boolean);
  const parameters = {
    scope: scope.join(' '),
    ...(prompts.length > 0 && { prompt: prompts.join(' ') }),
    ...(byAccessType && { access_type: 'offline' }),
  };
  return { parameters, isOffline };
}

export type Provider = ReturnType<typeof createProvider>;

/** The authorization code flow, with PKCE, and the refresh that follows it. */
export function createProvider(settings: OidcSettings) {
  const unusable = failure(`Brakelight cannot use the provider at ${settings.issuer}`);
  // Asked for at the first sign-in, so that a provider that is down cannot stop the start.
  let discovered: client.Configuration | undefined;
  let discovering: Promise<client.Configuration> | undefined;
  const reach = async () =>
    (discovered = await (discovering ??= discover(settings).finally(
      () => (discovering = undefined),
    )));
  const connect = async () => discovered ?? reach();

  async function start(redirectUri: string, manner: Manner) {
    // Nobody chose to go there, so a provider that is down must not take the page away.
    const provider = await (manner.prompt === 'none' ? reach() : connect()).catch(unusable);
    const offered = provider.serverMetadata().scopes_supported ?? [];
    const { parameters, isOffline } = wishesFor(settings, offered, manner);
    const flow: Flow = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
      redirectUri,
      manner: { ...manner, offline: isOffline },
    };
    const url = client.buildAuthorizationUrl(provider, {
      ...parameters,
      redirect_uri: redirectUri,
      state: flow.state,
      nonce: flow.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
      code_challenge_method: 'S256',
    });
    return { flow, url };
  }

  /** The ID token's claims and, if those are not enough, the UserInfo endpoint's. */
  async function claimsIn(accessToken: string, idClaims: Claims | undefined, subject: string) {
    const provider = await connect();
    const sources = idClaims ? [idClaims] : [];
    const isOperator = entitlementIn(sources, settings)?.role === 'operator';
    if (!isOperator && provider.serverMetadata().userinfo_endpoint) {
      sources.push(await client.fetchUserInfo(provider, accessToken, subject));
    }
    return sources;
  }
  const merged = (sources: Claims[]) => Object.assign({}, ...sources) as Claims;
  const whyNot = (sources: Claims[]) =>
    whyNotAllowed(merged(sources), { ...settings, allow: everyoneIn(settings) });

  async function exchange(flow: Flow, search: string) {
    const tokens = await client.authorizationCodeGrant(
      await connect(),
      new URL(flow.redirectUri + search),
      { pkceCodeVerifier: flow.verifier, expectedState: flow.state, expectedNonce: flow.nonce },
    );
    const claims = tokens.claims();
    if (!claims) throw new Error('it sent no ID token');
    const sources = await claimsIn(tokens.access_token, claims, claims.sub);
    return { sources, subject: claims.sub, refreshToken: tokens.refresh_token };
  }

  /** Gives someone who is allowed in, or why another manner of asking is needed. */
  async function finish(flow: Flow, search: string) {
    const answer = await exchange(flow, search).catch(async (error: unknown) => {
      const [code = '', { offline, prompt }] = [await errorCodeOf(error), flow.manner];
      if (offline && NO_OFFLINE.test(code)) return 'no-offline-access' as const;
      if (prompt === 'none' && NEEDS_PERSON.test(code)) return 'must-be-asked' as const;
      return failure('The provider did not sign you in')(error);
    });
    if (typeof answer === 'string') return answer;
    const { sources, ...account } = answer;
    const entitlement = entitlementIn(sources, settings);
    if (!entitlement) throw new Rejection(403, 'not-allowed', whyNot(sources));
    return { ...account, name: nameIn(merged(sources)), entitlement } satisfies Account;
  }

  /** Whether this person would still be let in, and as the same. Never throws. */
  async function recheck(before: Account): Promise<Recheck> {
    let account = before;
    try {
      const { refreshToken, subject } = account;
      if (!refreshToken) return await reach().then(() => ({ verdict: 'unknown', account }));
      const tokens = await client.refreshTokenGrant(await connect(), refreshToken);
      account = { ...account, refreshToken: tokens.refresh_token ?? refreshToken };
      const claims = tokens.claims();
      if (claims && claims.sub !== subject) return { verdict: 'unknown', account };
      const sources = await claimsIn(tokens.access_token, claims, subject);
      const [was, now] = [account.entitlement ?? OPERATOR, entitlementIn(sources, settings)];
      const staysOperator = was.role === 'operator' && now?.role === 'operator';
      if (staysOperator || isEqual(was, now)) return { verdict: 'allowed', account };
      // A refresh need not bring an ID token, and the groups may be only in that.
      const cause = now ? 'Their role or their teams have changed.' : whyNot(sources);
      return { verdict: claims ? 'refused' : 'unknown', account, cause };
    } catch (error) {
      const [code, cause] = [await errorCodeOf(error), causeOf(error).slice(0, 300)];
      // Keycloak says this of a wrong secret, and others of a client that may not refresh.
      if (code === 'unauthorized_client') return { verdict: 'unknown', account, cause };
      if (code && !NOT_ABOUT_PERSON.test(code)) return { verdict: 'refused', account, cause };
      // It took the refresh token, and then turned down its own access token.
      const isDenied = account !== before && error instanceof client.WWWAuthenticateChallengeError;
      return { verdict: isDenied ? 'unknown' : 'unreachable', account, cause };
    }
  }

  return { start, finish, recheck };
}

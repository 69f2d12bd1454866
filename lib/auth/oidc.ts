import * as client from 'openid-client';
import type { OidcSettings } from '@/lib/model/auth-settings';
import { type Claims, isAllowed, nameIn, whyNotAllowed } from './allow-list';
import { Rejection } from './replies';

const TIMEOUT_SECONDS = 10;

/** What must be remembered while the browser is at the provider. */
export interface Flow {
  state: string;
  nonce: string;
  verifier: string;
  redirectUri: string;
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

function discover({ issuer, clientId, clientSecret, clientAuth }: OidcSettings) {
  const sendSecret = clientAuth === 'basic' ? client.ClientSecretBasic : client.ClientSecretPost;
  const authentication = clientSecret === null ? client.None() : sendSecret(clientSecret);
  return client.discovery(new URL(issuer), clientId, undefined, authentication, {
    timeout: TIMEOUT_SECONDS,
    // The config allows http:// only on loopback.
    execute: issuer.startsWith('http:') ? [client.allowInsecureRequests] : [],
  });
}

function scopesFor({ scopes, allow }: OidcSettings, provider: client.Configuration): string[] {
  // A provider may refuse the whole request for a scope that it does not know.
  const offersGroups = provider.serverMetadata().scopes_supported?.includes('groups');
  const groups = allow.groups.length > 0 && offersGroups ? ['groups'] : [];
  return scopes ?? ['openid', 'email', 'profile', ...groups];
}

/** The authorization code flow, with PKCE. */
export function createProvider(settings: OidcSettings) {
  // Asked for at the first sign-in, so that a provider that is down cannot stop the start.
  let discovered: Promise<client.Configuration> | undefined;
  const connect = () =>
    (discovered ??= discover(settings).catch((error: unknown) => {
      discovered = undefined;
      return failure(`Brakelight cannot use the provider at ${settings.issuer}`)(error);
    }));

  async function start(redirectUri: string, asksAgain: boolean) {
    const provider = await connect();
    const flow: Flow = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
      redirectUri,
    };
    const url = client.buildAuthorizationUrl(provider, {
      redirect_uri: redirectUri,
      scope: scopesFor(settings, provider).join(' '),
      state: flow.state,
      nonce: flow.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
      code_challenge_method: 'S256',
      ...(asksAgain && { prompt: 'login' }),
    });
    return { flow, url };
  }

  /** The ID token's claims and, if those are not enough, the UserInfo endpoint's. */
  async function claimsFor(flow: Flow, search: string): Promise<Claims[]> {
    const provider = await connect();
    const tokens = await client.authorizationCodeGrant(
      provider,
      new URL(flow.redirectUri + search),
      { pkceCodeVerifier: flow.verifier, expectedState: flow.state, expectedNonce: flow.nonce },
    );
    const claims = tokens.claims();
    if (!claims) throw new Error('it sent no ID token');
    if (isAllowed(claims, settings) || !provider.serverMetadata().userinfo_endpoint) {
      return [claims];
    }
    return [claims, await client.fetchUserInfo(provider, tokens.access_token, claims.sub)];
  }

  /** Gives the name of someone who is allowed in. */
  async function finish(flow: Flow, search: string): Promise<string> {
    const sources = await claimsFor(flow, search).catch(
      failure('The provider did not sign you in'),
    );
    const merged = Object.assign({}, ...sources) as Claims;
    // Judged apart, so that one source cannot vouch for the other's address.
    if (sources.some((claims) => isAllowed(claims, settings))) return nameIn(merged);
    throw new Rejection(403, 'not-allowed', whyNotAllowed(merged, settings));
  }

  return { start, finish };
}

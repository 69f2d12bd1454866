/** Emails and domains are in lower case. */
export type People = Record<'emails' | 'domains' | 'groups', string[]>;

export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** Null for a public client, which relies on PKCE alone. */
  clientSecret: string | null;
  clientAuth: 'post' | 'basic';
  /** What the button calls the provider. */
  label: string;
  /** Null leaves the choice to Brakelight. */
  scopes: string[] | null;
  groupsClaim: string;
  requireVerifiedEmail: boolean;
  /** A session holds for this long after the provider last vouched for it. */
  recheckWithinMs: number;
  /** The operators. */
  allow: People;
  viewers?: People;
  teamGroups?: { team: string; group: string }[];
}

/** A string is an operator's, known by its place in the list. */
export type Token = string | { name?: string; token: string; role: 'operator' | 'viewer' };

export const secretIn = (entry: Token): string => (typeof entry === 'string' ? entry : entry.token);

/**
 * At least one of the password, the tokens and the provider is set. A secret that came from a file is
 * replaced in place when that changes, so read it each time.
 */
export interface SignInSettings {
  password: string | null;
  tokens: Token[];
  teamTokens: { team: string; token: string }[];
  oidc: OidcSettings | null;
  sessionMs: number;
  trustedProxies: { address: string; prefixBits: number }[];
}

/** `none` is a choice that was written down; a config without `auth` has undefined. */
export type AuthSettings = SignInSettings | 'none';

/** For a `URL`'s `hostname`, which is already in its one canonical spelling. */
export const isLoopbackName = (hostname: string): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\]|\[::ffff:7f\w\w:\w+\])$/.test(hostname);

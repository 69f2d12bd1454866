import type { Role, Team } from './teams';

export interface SignedIn {
  /** An email address or user name; "shared password"; a token's name, team or place in the config. */
  name: string;
  method: 'oidc' | 'password' | 'token';
  role: Role;
  /** The names of their teams. A member has at least one. */
  memberOf: string[];
}

export interface RequestHeaders {
  get(name: string): string | null;
}

interface SignInChoices {
  /** What the form asks for, if there is one. */
  secret: 'password' | 'token' | 'either' | null;
  provider: { label: string; startUrl: string } | null;
}

/** What the web server lends the pages, which are bundled apart from it and never see the config. */
export interface WebAccess {
  teams: Team[];
  /** Null where no sign-in is needed. */
  signIn: {
    choices: SignInChoices;
    identify(headers: RequestHeaders): Promise<SignedIn | null>;
    /** Why a sign-in failed. It travels sealed, so that a link cannot put words on the page. */
    readProblem(sealed: string): Promise<string | null>;
  } | null;
  /** `publicUrl`, or else the scheme, host and port that this request was sent to. */
  originOf(headers: RequestHeaders): string;
  /** Sets the status of the page being rendered, for which Next has no call of its own. */
  setPageStatus(status: number): void;
}

export const SIGN_IN_PATHS = {
  page: '/sign-in',
  form: '/sign-in/password',
  oidc: '/sign-in/oidc',
  callback: '/sign-in/callback',
  signOut: '/sign-out',
} as const;

/** It goes in a cookie while the browser is at the provider, and nginx allows 4 KiB of headers. */
const MAX_RETURN_PATH = 1_500;

/** Where to go after signing in: a path of this site, whatever was asked for. */
export function returnPath(wanted: string | null | undefined): string {
  const site = 'http://brakelight.invalid';
  if (!wanted?.startsWith('/') || !URL.canParse(wanted, site)) return '/';
  const { origin, pathname, search } = new URL(wanted, site);
  if (origin !== site || /^\/(\/|sign-(in|out))/.test(pathname)) return '/';
  const path = pathname + search.replaceAll('\\', '%5C');
  return path.length > MAX_RETURN_PATH ? '/' : path;
}

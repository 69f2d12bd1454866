import { uniq } from 'es-toolkit';
import type { OidcSettings, People } from '@/lib/model/auth-settings';
import type { Role } from '@/lib/model/teams';
import type { SignedIn } from '@/lib/model/web-access';

export type Claims = Record<string, unknown>;
type Rules = Pick<OidcSettings, 'issuer' | 'allow' | 'groupsClaim' | 'requireVerifiedEmail'>;

const MAX_NAME = 200;

function groupsIn(claims: Claims, claim: string): unknown[] {
  const nested = () =>
    claim.split('.').reduce<unknown>((value, key) => (value as Claims | null)?.[key], claims);
  return [claims[claim] ?? nested()].flat();
}

export const isGoogle = (issuer: string): boolean =>
  new URL(issuer).hostname === 'accounts.google.com';

/** How the address is allowed, if it is. */
function listingOf({ email, hd }: Claims, { issuer, allow }: Rules) {
  if (typeof email !== 'string') return null;
  // Only A to Z: Unicode would fold other letters, such as the Kelvin sign, into them.
  const address = email.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  if (allow.emails.includes(address)) return 'listed';
  const isListed = (domain: unknown) => allow.domains.some((listed) => listed === domain);
  if (!isListed(/^[^@]+@([^@]+)$/.exec(address)?.[1])) return null;
  // Anyone can make a Google account on a work address, and keep it after leaving. Only `hd` says
  // that the organisation manages it.
  return !isGoogle(issuer) || isListed(hd) ? 'listed' : 'unmanaged';
}

export function isAllowed(claims: Claims, rules: Rules): boolean {
  const groups = groupsIn(claims, rules.groupsClaim);
  if (rules.allow.groups.some((group) => groups.includes(group))) return true;
  // Some providers send the word, not the boolean.
  const isVerified = claims.email_verified === true || claims.email_verified === 'true';
  return listingOf(claims, rules) === 'listed' && (isVerified || !rules.requireVerifiedEmail);
}

/** What the provider's word gives someone. `groups` are those of theirs that a team names. */
export interface Entitlement {
  role: Role;
  groups: string[];
}

export const OPERATOR: Entitlement = { role: 'operator', groups: [] };

/** The sources are judged apart, so that one cannot vouch for the other's address. */
export function entitlementIn(sources: Claims[], oidc: OidcSettings): Entitlement | null {
  const theirs = sources.flatMap((claims) => groupsIn(claims, oidc.groupsClaim));
  const groups = uniq((oidc.teamGroups ?? []).map(({ group }) => group))
    .filter((group) => theirs.includes(group))
    .sort();
  const isAmong = (allow: People) => sources.some((each) => isAllowed(each, { ...oidc, allow }));
  if (isAmong(oidc.allow)) return { role: 'operator', groups };
  if (oidc.viewers && isAmong(oidc.viewers)) return { role: 'viewer', groups };
  return groups.length > 0 ? { role: 'member', groups } : null;
}

/** By the teams as they are configured now. Null for a member who has none left. */
export function signedInAs(
  name: string,
  { role, groups }: Entitlement,
  oidc: OidcSettings,
): SignedIn | null {
  const named = (oidc.teamGroups ?? []).filter(({ group }) => groups.includes(group));
  const memberOf = uniq(named.map(({ team }) => team));
  return role === 'member' && memberOf.length === 0
    ? null
    : { name, method: 'oidc', role, memberOf };
}

/** Everyone who gets in, whatever their role. */
export function everyoneIn({ allow, viewers, teamGroups = [] }: OidcSettings): People {
  const all = (kind: keyof People) => [allow, viewers].flatMap((people) => people?.[kind] ?? []);
  const groups = [...all('groups'), ...teamGroups.map(({ group }) => group)];
  return { emails: all('emails'), domains: all('domains'), groups };
}

export function nameIn({ email, preferred_username, name, sub }: Claims): string {
  const found = [email, preferred_username, name, sub].find(
    (value) => typeof value === 'string' && value,
  );
  return String(found)
    .replace(/\p{Cc}/gu, '')
    .slice(0, MAX_NAME);
}

export function whyNotAllowed(claims: Claims, rules: Rules): string {
  const name = nameIn(claims);
  const listing = listingOf(claims, rules);
  if (listing === 'listed') return `The provider has not verified the address ${name}.`;
  if (listing === 'unmanaged') {
    return `${name} is not a Google Workspace account of an allowed domain. Use your work account, or ask whoever runs Brakelight to add the address to auth.oidc.allow.emails.`;
  }
  const lacksGroups =
    rules.allow.groups.length > 0 && groupsIn(claims, rules.groupsClaim).every((group) => !group);
  const hint = lacksGroups ? ` The provider sent no groups in "${rules.groupsClaim}".` : '';
  return `${name} is not allowed in. Use another account, or ask whoever runs Brakelight to add you to auth.oidc.allow or to a team.${hint}`;
}

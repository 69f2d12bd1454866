import type { OidcSettings } from '@/lib/model/auth-settings';

export type Claims = Record<string, unknown>;
type Rules = Pick<OidcSettings, 'allow' | 'groupsClaim' | 'requireVerifiedEmail'>;

const MAX_NAME = 200;

function groupsIn(claims: Claims, claim: string): unknown[] {
  const nested = () =>
    claim.split('.').reduce<unknown>((value, key) => (value as Claims | null)?.[key], claims);
  return [claims[claim] ?? nested()].flat();
}

function hasListedEmail({ email }: Claims, { allow }: Rules): boolean {
  if (typeof email !== 'string') return false;
  // Only A to Z: Unicode would fold other letters, such as the Kelvin sign, into them.
  const address = email.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const domain = /^[^@]+@([^@]+)$/.exec(address)?.[1];
  return allow.emails.includes(address) || allow.domains.some((listed) => listed === domain);
}

export function isAllowed(claims: Claims, rules: Rules): boolean {
  const groups = groupsIn(claims, rules.groupsClaim);
  if (rules.allow.groups.some((group) => groups.includes(group))) return true;
  // Some providers send the word, not the boolean.
  const isVerified = claims.email_verified === true || claims.email_verified === 'true';
  return hasListedEmail(claims, rules) && (isVerified || !rules.requireVerifiedEmail);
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
  if (hasListedEmail(claims, rules)) return `The provider has not verified the address ${name}.`;
  const lacksGroups =
    rules.allow.groups.length > 0 && groupsIn(claims, rules.groupsClaim).every((group) => !group);
  const hint = lacksGroups ? ` The provider sent no groups in "${rules.groupsClaim}".` : '';
  return `${name} is not allowed in. Use another account, or ask whoever runs Brakelight to add you to auth.oidc.allow.${hint}`;
}

import type { IncomingMessage } from 'node:http';
import { BlockList, isIPv6 } from 'node:net';
import { type AuthSettings, isLoopbackName } from '@/lib/model/auth-settings';
import { InputError } from '@/lib/model/input-error';
import type { Team } from '@/lib/model/teams';
import type { RequestHeaders } from '@/lib/model/web-access';
import { Rejection } from './replies';

/** Where Brakelight is served, and to whom. */
export interface Site {
  host: string;
  /** The IP address that `host` stands for. */
  address: string;
  publicUrl?: string;
  auth?: AuthSettings;
  teams?: Team[];
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export const familyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

export const isOnLoopback = ({ address }: Site): boolean =>
  LOOPBACK.check(address, familyOf(address));

export function refuseUnsafeStart(site: Site): void {
  if (isOnLoopback(site)) return;
  if (!site.auth) {
    throw new InputError(
      'usage',
      `Other machines can reach ${site.host}, so it needs sign-in. Set BRAKELIGHT_PASSWORD, or give auth.password, auth.oidc or auth.tokens in the config file. To let everyone in, write \`auth: none\` there.`,
    );
  }
  if (site.auth !== 'none' && site.auth.oidc && !site.publicUrl) {
    throw new InputError(
      'usage',
      'auth.oidc needs publicUrl, such as https://brakelight.example.com, for the provider to send people back to.',
    );
  }
}

function hostnameIn(host = ''): string {
  const isPlain = /^[\w.:[\]-]+$/.test(host) && URL.canParse(`http://${host}`);
  return isPlain ? new URL(`http://${host}`).hostname : '';
}

/** A web page can point its own name at 127.0.0.1, and then read whatever answers to that name. */
export function refuseForeignHost(site: Site, { headers }: IncomingMessage): void {
  if (!isOnLoopback(site)) return;
  const name = hostnameIn(headers.host);
  if (isLoopbackName(name) || name === site.host.toLowerCase()) return;
  // A public name exposes the server as surely as a public address does.
  if (site.auth && site.publicUrl && name === new URL(site.publicUrl).hostname) return;
  throw new Rejection(
    403,
    'foreign-host',
    `Brakelight does not answer to the host name "${name.slice(0, 100)}". Use localhost or, behind a proxy, set ${site.auth ? 'publicUrl' : 'both publicUrl and auth'} in its config.`,
  );
}

function isCrossSite({ publicUrl }: Site, { headers }: IncomingMessage): boolean {
  const { origin, host, 'sec-fetch-site': relation } = headers;
  if (relation) return relation !== 'same-origin' && relation !== 'none';
  // Over plain HTTP a browser sends only Origin. With neither header, this is a script.
  return origin !== undefined && ![publicUrl, `http://${host}`, `https://${host}`].includes(origin);
}

export const onlyReads = ({ method }: IncomingMessage): boolean =>
  method === 'GET' || method === 'HEAD';

export function refuseCrossSiteWrite(site: Site, request: IncomingMessage): void {
  if (onlyReads(request) || !isCrossSite(site, request)) return;
  throw new Rejection(
    403,
    'cross-site',
    'This request came from a page of another site. If it did not, set publicUrl to the address in your browser.',
  );
}

/** A sender who lies about it harms only their own cookie. */
export function isSurelyOverTls({ publicUrl }: Site, headers: RequestHeaders): boolean {
  if (['x-forwarded-proto', 'origin'].some((name) => /^https/i.test(headers.get(name) ?? ''))) {
    return true;
  }
  if (!publicUrl?.startsWith('https:')) return false;
  const { host, hostname } = new URL(publicUrl);
  return [host, hostname, `${hostname}:443`].includes(headers.get('host')?.toLowerCase() ?? '');
}

/** Under another host name than the public one, only `Origin` tells a port-forward from a proxy. */
export const isOverTls = (site: Site, headers: RequestHeaders): boolean =>
  isSurelyOverTls(site, headers) ||
  (headers.get('origin') ?? site.publicUrl ?? '').startsWith('https:');

export function originOf(site: Site, headers: RequestHeaders): string {
  if (site.publicUrl) return site.publicUrl;
  const host = headers.get('host') ?? '';
  return `${isOverTls(site, headers) ? 'https' : 'http'}://${hostnameIn(host) ? host : 'localhost'}`;
}

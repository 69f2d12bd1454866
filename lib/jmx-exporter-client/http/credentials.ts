import type { AgentOptions } from 'node:https';
import { unescape } from 'node:querystring';
import type { MetricsAccess, TlsSettings } from '@/lib/model/cluster-settings';

const basic = (username: string, password: string) =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

/** Credentials in the URL are the most specific, so they win. */
export function authorizationFor(url: URL, access: MetricsAccess): string | undefined {
  if (url.username || url.password) return basic(unescape(url.username), unescape(url.password));
  if (access.bearerToken) return `Bearer ${access.bearerToken}`;
  return access.basicAuth ? basic(access.basicAuth.username, access.basicAuth.password) : undefined;
}

export function tlsOptionsFor(tls: TlsSettings | null): AgentOptions {
  if (!tls) return {};
  const { ca, cert, key, passphrase, serverName, verify } = tls;
  const name = serverName ? { servername: serverName } : {};
  return { ca, cert, key, passphrase, rejectUnauthorized: verify, ...name };
}

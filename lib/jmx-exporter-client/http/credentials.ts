import type { AgentOptions } from 'node:https';
import type { MetricsAccess, TlsSettings } from '@/lib/model/cluster-settings';

export function authorizationFor({ bearerToken, basicAuth }: MetricsAccess): string | undefined {
  if (bearerToken) return `Bearer ${bearerToken}`;
  if (!basicAuth) return undefined;
  return `Basic ${Buffer.from(`${basicAuth.username}:${basicAuth.password}`).toString('base64')}`;
}

export function tlsOptionsFor(tls: TlsSettings | null): AgentOptions {
  if (!tls) return {};
  const { ca, cert, key, passphrase, serverName, verify } = tls;
  const name = serverName ? { servername: serverName } : {};
  return { ca, cert, key, passphrase, rejectUnauthorized: verify, ...name };
}

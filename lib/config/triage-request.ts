import { isIPv6 } from 'node:net';
import { InputError } from '@/lib/model/input-error';
import type { Environment } from './file/interpolate';
import { given } from './flags';
import { parseWebAddress } from './forms/addresses';
import { Refusal, textForm } from './forms/form';
import { parseGiven } from './overrides';

export type TriageFlags = Partial<
  Record<'url' | 'name' | 'client' | 'user' | 'topic' | 'from' | 'to', string>
> & { json?: boolean };

export interface TriageRequest {
  server: URL;
  token: string | undefined;
  /** Every cluster if not set. */
  name: string | undefined;
  query: URLSearchParams;
  json: boolean;
}

const serverForm = textForm((value) => {
  const url = parseWebAddress(value);
  if (url.username || url.password) throw new Refusal('Put the token in BRAKELIGHT_TOKEN instead.');
  return url;
});

function localServer(env: Environment): string {
  const host = given('host', {}, env)?.value.replace(/^(0\.0\.0\.0|::)$/, '') || '127.0.0.1';
  return `${isIPv6(host) ? `[${host}]` : host}:${given('port', {}, env)?.value ?? 3000}`;
}

export function triageRequest(flags: TriageFlags, env: Environment): TriageRequest {
  const { url, name, json = false, ...query } = flags;
  const token = env.BRAKELIGHT_TOKEN?.trim() || undefined;
  if (token && /[^ -~]/.test(token)) {
    throw new InputError('usage', 'BRAKELIGHT_TOKEN: A token is one line of ASCII.');
  }
  return {
    server: parseGiven(serverForm, { value: url ?? localServer(env), origin: '--url' }),
    token,
    name: given('name', { name }, env)?.value,
    query: new URLSearchParams(query),
    json,
  };
}

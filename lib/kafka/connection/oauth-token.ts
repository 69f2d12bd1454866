import { z } from 'zod';
import type { SaslSettings } from '@/lib/model/cluster-settings';
import { KafkaFailure } from '../failure';
import type { Token } from './token-cache';

type OAuthSettings = Extract<SaslSettings, { mechanism: 'oauthbearer' }>;

const MAX_REPLY_BYTES = 2 ** 20;
/** Short, since a token that is held past its end locks us out. */
const UNSTATED_LIFETIME_SECONDS = 60;

const grant = z.object({
  access_token: z.string().min(1),
  expires_in: z.coerce.number().positive().catch(UNSTATED_LIFETIME_SECONDS),
});

/** Only the standard codes are repeated: free text could echo the secret. */
const denial = z.object({
  error: z.enum([
    'invalid_request',
    'invalid_client',
    'invalid_grant',
    'invalid_scope',
    'unauthorized_client',
    'unsupported_grant_type',
  ]),
});

async function post(settings: OAuthSettings, timeoutMs: number) {
  const { tokenUrl, clientId, clientSecret, scope, tokenCa } = settings;
  const credentials = `${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`;
  // It takes 20 MB, which only those who sign in this way should pay.
  const { Agent, request } = await import('undici');
  const dispatcher = new Agent({ connect: { ca: tokenCa }, maxResponseSize: MAX_REPLY_BYTES });
  try {
    const { statusCode, body } = await request(tokenUrl, {
      method: 'POST',
      dispatcher,
      signal: AbortSignal.timeout(timeoutMs),
      headers: {
        accept: 'application/json',
        authorization: `Basic ${Buffer.from(credentials).toString('base64')}`,
        'content-type': 'application/x-www-form-urlencoded',
      },
      body: String(
        new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }),
      ),
    });
    return { statusCode, reply: await body.json().catch(() => null) };
  } finally {
    await dispatcher.destroy();
  }
}

/** The client credentials grant of RFC 6749. Redirects are not followed. */
export async function fetchOAuthToken(settings: OAuthSettings, timeoutMs: number): Promise<Token> {
  const { origin, pathname } = new URL(settings.tokenUrl);
  const failure = (problem: string) =>
    new KafkaFailure('authentication', `The token endpoint ${origin}${pathname} ${problem}.`);

  const { statusCode, reply } = await post(settings, timeoutMs).catch((error: unknown) => {
    const { code, name } = error as NodeJS.ErrnoException;
    throw failure(`cannot be reached (${typeof code === 'string' ? code : name})`);
  });
  if (statusCode !== 200) {
    const reason = denial.safeParse(reply).data?.error;
    const hint = [400, 401].includes(statusCode) ? '. Check the client id, secret and scope' : '';
    throw failure(`answered HTTP ${statusCode}${reason ? ` (${reason})` : ''}${hint}`);
  }
  const { data } = grant.safeParse(reply);
  if (!data) throw failure('answered without an access_token');
  return { value: data.access_token, lifetimeMs: data.expires_in * 1000 };
}

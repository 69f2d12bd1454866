import { z } from 'zod';
import { InputError } from '@/lib/model/input-error';
import { errorMessage } from './error-message';
import { oneLine } from './terminal';

const TIMEOUT_MS = 30_000;
const errorReply = z.object({ error: z.object({ message: z.string() }) });

interface Api {
  server: URL;
  token: string | undefined;
}

async function request({ server, token }: Api, path: string) {
  try {
    const response = await fetch(new URL(`/api/v1/${path}`, server), {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const body: unknown = await response.json().catch(() => undefined);
    return { status: response.status, body };
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new Error(
      `Cannot reach ${server.origin} (${errorMessage(cause)}). Start brakelight serve, or give --url.`,
      { cause: error },
    );
  }
}

/** Reads one route of a running server. */
export async function askServer<T>(api: Api, path: string, reply: z.ZodType<T>): Promise<T> {
  const { status, body } = await request(api, path);
  const { origin } = api.server;
  const answer = reply.safeParse(body);
  if (status === 200 && answer.success) return answer.data;
  if (status === 401 || status === 403) {
    const advice = api.token ? 'Check BRAKELIGHT_TOKEN' : 'Set BRAKELIGHT_TOKEN';
    throw new Error(`${origin} refused access (HTTP ${status}). ${advice}.`);
  }
  const refusal = errorReply.safeParse(body).data?.error.message;
  if (!refusal) throw new Error(`${origin} did not answer as Brakelight does (HTTP ${status}).`);
  throw status < 500 ? new InputError('usage', oneLine(refusal)) : new Error(oneLine(refusal));
}

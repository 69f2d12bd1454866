import { z } from 'zod';
import type { RunningServer } from '@/lib/config/running-server';
import { InputError } from '@/lib/model/input-error';
import { errorMessage } from './error-message';
import { oneLine } from './terminal';

const TIMEOUT_MS = 30_000;
const errorReply = z.object({ error: z.object({ message: z.string() }) });
const clustersReply = z.object({
  clusters: z.array(z.object({ name: z.string(), retiredAt: z.string().nullish() })),
});

interface Reply {
  status: number;
  mediaType: string;
  text: string;
}

async function request(
  { server, token }: RunningServer,
  path: string,
  timeoutMs = TIMEOUT_MS,
): Promise<Reply> {
  try {
    const response = await fetch(new URL(`/api/v1/${path}`, server), {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    const mediaType = response.headers.get('content-type') ?? '';
    return { status: response.status, mediaType, text: await response.text() };
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new Error(
      `Cannot reach ${server.origin} (${errorMessage(cause)}). Start brakelight serve, or give --url.`,
      { cause: error },
    );
  }
}

function parsed<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function failure({ server: { origin }, token }: RunningServer, { status, text }: Reply): Error {
  const refusal = parsed(text, errorReply)?.error.message;
  // Brakelight's own 403 is about the host name, which no token would help.
  if (status === 401 || (status === 403 && !refusal)) {
    const advice = token ? 'Check BRAKELIGHT_TOKEN' : 'Set BRAKELIGHT_TOKEN';
    return new Error(`${origin} refused access (HTTP ${status}). ${advice}.`);
  }
  if (!refusal) return new Error(`${origin} did not answer as Brakelight does (HTTP ${status}).`);
  return status < 500 ? new InputError('usage', oneLine(refusal)) : new Error(oneLine(refusal));
}

/** Reads one route of a running server. */
export async function askServer<T>(
  api: RunningServer,
  path: string,
  schema: z.ZodType<T>,
): Promise<T> {
  const reply = await request(api, path);
  const answer = reply.status === 200 ? parsed(reply.text, schema) : undefined;
  if (answer === undefined) throw failure(api, reply);
  return answer;
}

export async function askServerForFile(
  api: RunningServer,
  path: string,
  mediaType: string,
  /** How many the file covers. It may take as long for each. */
  clusters = 1,
): Promise<string> {
  const reply = await request(api, path, clusters * TIMEOUT_MS);
  if (reply.status !== 200 || !reply.mediaType.startsWith(mediaType)) throw failure(api, reply);
  return reply.text;
}

/** The cluster that was named, or else all that the server watches. */
export async function clusterNames(api: RunningServer): Promise<string[]> {
  if (api.name) return [api.name];
  const { clusters } = await askServer(api, 'clusters', clustersReply);
  if (clusters.length === 0) throw new Error(`${api.server.origin} has no cluster yet.`);
  const watched = clusters.filter(({ retiredAt }) => !retiredAt);
  return (watched.length > 0 ? watched : clusters).map(({ name }) => name);
}

import { STATUS_CODES } from 'node:http';
import { Readable } from 'node:stream';
import { Agent, ProxyAgent, request } from 'undici';
import type { HttpEndpoint } from '@/lib/model/alert-route';
import { SECOND_MS } from '@/lib/model/time-range';
import { networkProblem, retry, type Attempt, type SendResult } from './result';

const LONGEST_REPLY = 2048;
/** For an answer that arrived while this process was frozen: on waking, timers run before reads. */
const LAST_READ_MS = 250;

export interface Post {
  body: unknown;
  headers?: Record<string, string>;
  /** What is safe to repeat of a refusal's body. */
  explain?: (reply: string) => string | undefined;
  /** After a 429 that does not say how long. */
  usualPauseMs?: number;
}

const tooLate = () => new DOMException('Its time has run out.', 'TimeoutError');

/** Seconds or a date. */
function retryAfterMs(header: string | string[] | undefined): number | null {
  const text = String(header ?? '').trim();
  const ms = /^\d+(\.\d+)?$/.test(text) ? Number(text) * SECOND_MS : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? null : Math.max(0, ms);
}

async function startOf(body: AsyncIterable<Buffer>): Promise<string> {
  let text = '';
  for await (const chunk of body) if ((text += chunk.toString()).length > LONGEST_REPLY) break;
  return text.slice(0, LONGEST_REPLY);
}

function failure(
  status: number,
  askedMs: number | null,
  detail: string | undefined,
  { usualPauseMs = 0 }: Post,
): SendResult {
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  const problem = `It answered ${answer}${detail ? `: ${detail}` : ''}.`;
  if (status === 429) return { outcome: 'retry', problem, pauseMs: askedMs ?? usualPauseMs };
  if (status >= 500 || status === 408) return { outcome: 'retry', problem, pauseMs: askedMs };
  const advice = status < 400 ? ' Redirects are not followed; give the final URL.' : '';
  return { outcome: 'refused', problem: problem + advice };
}

export async function post(
  endpoint: HttpEndpoint,
  what: Post,
  attempt: Attempt,
): Promise<SendResult> {
  const json = Buffer.from(JSON.stringify(what.body));
  // Its own connection: on one that has idled, a failure would not say whether the message arrived.
  const dispatcher = endpoint.proxy ? new ProxyAgent(endpoint.proxy) : new Agent();
  let timer = setTimeout(() => {
    timer = setTimeout(() => void dispatcher.destroy(tooLate()), LAST_READ_MS);
  }, attempt.timeoutMs);
  // It is read once the connection is up, and nothing is written before it.
  function* body() {
    if (!attempt.mayStart()) throw tooLate();
    yield json;
  }
  try {
    const reply = await request(endpoint.url, {
      method: 'POST',
      dispatcher,
      headers: {
        'user-agent': 'Brakelight',
        ...endpoint.headers,
        ...what.headers,
        'content-type': 'application/json',
        'content-length': String(json.length),
      },
      body: Readable.from(body()),
    });
    const status = reply.statusCode;
    if (status >= 200 && status < 300) {
      void reply.body.dump().catch(() => undefined);
      return { outcome: 'sent', problem: null };
    }
    const text = await startOf(reply.body).catch(() => '');
    return failure(status, retryAfterMs(reply.headers['retry-after']), what.explain?.(text), what);
  } catch (error) {
    return retry(networkProblem(error));
  } finally {
    clearTimeout(timer);
    await dispatcher.destroy();
  }
}

import type { IncomingMessage } from 'node:http';
import { ScrapeError } from '../scrape-error';
import { readBody } from './body';

const REDIRECTS = [301, 302, 303, 307, 308];
const ERROR_PAGE_BYTES = 256 * 2 ** 10;

/** The path to ask for next. Credentials stay safe because another origin is never contacted. */
export function redirectTarget({ statusCode = 0, headers }: IncomingMessage, from: URL) {
  if (!REDIRECTS.includes(statusCode)) return null;
  if (!headers.location || !URL.canParse(headers.location, from)) {
    throw new ScrapeError('redirect', 'redirects without saying where to.');
  }
  const to = new URL(headers.location, from);
  if (to.origin === from.origin) return to.pathname + to.search;
  throw new ScrapeError(
    'redirect',
    `redirects to ${to.protocol}//${to.host}, and Brakelight follows no redirect to another host, ` +
      'port or scheme. If the metrics are there, configure that address.',
  );
}

/** The body only chooses among our own messages: a server may echo the credentials in it. */
export async function statusFailure(
  response: IncomingMessage,
  authorization: string | undefined,
): Promise<ScrapeError> {
  const status = response.statusCode ?? 0;
  if (status === 401) {
    const sent = authorization?.startsWith('Bearer') ? 'bearer token' : 'user name or password';
    const what = authorization ? `refused the ${sent}` : 'wants credentials, and none are set';
    return new ScrapeError('authentication', `${what} (HTTP 401).`);
  }
  if (status === 403) return new ScrapeError('not-authorized', 'forbids access (HTTP 403).');
  if (status === 404) {
    return new ScrapeError(
      'http-status',
      'was not found (HTTP 404). The path is usually /metrics.',
    );
  }
  let body = '';
  await readBody(response, ERROR_PAGE_BYTES, (chunk) => (body += chunk.toString())).catch(() => 0);
  if (body.includes('startDelaySeconds')) {
    return new ScrapeError(
      'no-kafka-metrics',
      'is waiting out the startDelaySeconds of its rule file, and shows no Kafka metrics until then.',
    );
  }
  if (status === 400 && /\b(HTTPS|TLS|SSL)\b/.test(body)) return tlsExpected();
  return new ScrapeError('http-status', `answered with HTTP ${status}.`);
}

export const tlsExpected = () =>
  new ScrapeError('tls-expected', 'expects TLS. Change http:// to https://.');

export const plaintextExpected = () =>
  new ScrapeError('plaintext-expected', 'does not speak TLS. Change https:// to http://.');

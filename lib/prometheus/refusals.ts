// Turns what a server says against a query into a cause, and into what to do next.
import type { IncomingMessage } from 'node:http';
import { readBody } from '@/lib/jmx-exporter-client/http/body';
import { statusFailure, tlsExpected } from '@/lib/jmx-exporter-client/http/status';
import { ScrapeError } from '@/lib/jmx-exporter-client/scrape-error';
import type { PrometheusSettings } from '@/lib/model/cluster-settings';
import type { FailureCode } from '@/lib/model/outcome';
import { SECOND_MS } from '@/lib/model/time-range';

const ERROR_PAGE_BYTES = 64 * 2 ** 10;
const LONGEST_QUOTE = 300;

/** As Prometheus, Thanos, Mimir and VictoriaMetrics word their limits. */
const TOO_MANY_SERIES =
  /max-?series|series.?limit|(many|number of( matching| unique)?|more than \d+) (time ?)?series|maxUniqueTimeseries|maxQueryLen|too long query/i;
const TOO_LARGE = /too many (samples|chunks|points)|too large|exceed|max-?(samples|chunks)|limit/i;
const NO_TENANT = /no org id|tenant/i;

export type Remedy = 'less-time' | 'fewer-series' | 'wait' | 'none';

export class Refused extends ScrapeError {
  constructor(
    code: FailureCode,
    message: string,
    readonly remedy: Remedy,
    readonly retryAfterMs = 0,
  ) {
    super(code, message);
  }
}

/** A server's own words, fit to show: one short line, without any credential that it may echo. */
export function quoteServer(text: string, { access }: PrometheusSettings): string {
  const { basicAuth, bearerToken, headers, search } = access;
  const login = basicAuth && Buffer.from(`${basicAuth.username}:${basicAuth.password}`);
  const secrets = [
    login?.toString('base64'),
    basicAuth?.password,
    bearerToken,
    search.slice(1),
    ...new URLSearchParams(search).values(),
    ...Object.values(headers),
  ];
  const line = secrets
    .reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, '***') : rest), text)
    .replace(/[\p{Cc}\s]+/gu, ' ')
    .trim();
  // The cause comes last, often after the whole query.
  return `“${line.length > LONGEST_QUOTE ? `…${line.slice(-LONGEST_QUOTE)}` : line}”`;
}

function errorIn(body: string): string | null {
  try {
    const { error } = JSON.parse(body) as { error?: unknown };
    return typeof error === 'string' ? error : null;
  } catch {
    return null;
  }
}

function retryAfterMs(header = ''): number {
  const ms = /^\d+$/.test(header) ? Number(header) * SECOND_MS : Date.parse(header) - Date.now();
  return ms > 0 ? ms : 0;
}

function remedyFor(status: number, text: string, isPost: boolean): Remedy {
  if (status === 429 || /too many (outstanding )?requests|rate.?limit|concurren/i.test(text)) {
    return 'wait';
  }
  // A shorter query fits in a GET, which every proxy lets through.
  const isTooLong =
    [414, 431].includes(status) || (isPost && [403, 404, 405, 501].includes(status));
  if (isTooLong || TOO_MANY_SERIES.test(text)) return 'fewer-series';
  // 422 is a query that parsed and could not be run, and a bare selector fails only by its size.
  if ([413, 422].includes(status) || TOO_LARGE.test(text) || /timed out/.test(text))
    return 'less-time';
  return status >= 500 ? 'wait' : 'none';
}

export async function explainRefusal(
  response: IncomingMessage,
  authorization: string | undefined,
  { settings, isPost }: { settings: PrometheusSettings; isPost: boolean },
): Promise<ScrapeError> {
  const status = response.statusCode ?? 0;
  let body = '';
  await readBody(response, ERROR_PAGE_BYTES, (chunk) => (body += chunk.toString())).catch(() => 0);
  const error = errorIn(body);
  if (status === 401 && NO_TENANT.test(body)) {
    return new ScrapeError('authentication', 'wants a tenant, or another one (HTTP 401).');
  }
  if (status === 401 || (status === 403 && !isPost)) return statusFailure(response, authorization);
  if (status === 400 && !error && /\b(HTTPS|TLS|SSL)\b/.test(body)) return tlsExpected();
  if (!isPost && !error && (status === 404 || /unsupported path/.test(body))) {
    return new ScrapeError('unsupported', `has no query API under /api/v1 (HTTP ${status}).`);
  }
  const remedy = remedyFor(status, error ?? (body.startsWith('<') ? '' : body), isPost);
  const isForSize = remedy === 'less-time' || remedy === 'fewer-series';
  return new Refused(
    isForSize ? 'limit' : 'http-status',
    `answered with HTTP ${status}${error ? `: ${quoteServer(error, settings)}` : ''}.`,
    remedy,
    retryAfterMs(response.headers['retry-after']),
  );
}

const PASSING: FailureCode[] = ['dns', 'refused', 'disconnected', 'other'];

/** Words a failure of the connection, which the endpoint words for an exporter. */
export function asRefused(error: ScrapeError): Refused {
  if (error instanceof Refused) return error;
  const { code, message } = error;
  if (code === 'limit') return new Refused(code, 'sent too large a reply.', 'less-time');
  const reworded = message
    .replace('the exporter is not running', 'Prometheus is not running')
    .replace(/, or this is exporter 0\.x[^.]*\./, '.')
    .replace('the HTTP port of a JMX exporter or of Jolokia', 'the address of Prometheus')
    .replace('the metrics are there', 'Prometheus is there');
  if (code === 'timeout') return new Refused(code, reworded, 'wait');
  return new Refused(code, reworded, PASSING.includes(code) ? 'wait' : 'none');
}

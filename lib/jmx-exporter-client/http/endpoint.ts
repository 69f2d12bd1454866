import http from 'node:http';
import https from 'node:https';
import { urlToHttpOptions } from 'node:url';
import type { Limits, MetricsAccess } from '@/lib/model/cluster-settings';
import { formatDuration } from '@/lib/model/units';
import { ScrapeError } from '../scrape-error';
import { readBody } from './body';
import { connectionFailure } from './connection-failure';
import { authorizationFor, tlsOptionsFor } from './credentials';
import { identifyPort } from './identify-port';
import { redirectTarget, statusFailure } from './status';

interface Ask {
  /** Another path on the same server. */
  path?: string;
  query: string | null;
  accept: string;
  /** Either makes the request a POST. */
  json?: string;
  form?: string;
  headers?: Record<string, string>;
  maxBytes?: number;
  /** Explains a status other than 200, for a server that is no exporter. */
  explainStatus?: typeof statusFailure;
}

const MOST_REDIRECTS = 3;
const PROBE_EVERY_MS = 60_000;

/** One metrics URL: its connection, credentials, and limits on time and size. */
export class Endpoint {
  latest: { sentMs: number; answeredMs?: number; bytes: number } = { sentMs: 0, bytes: 0 };

  private readonly transport: typeof http | typeof https;
  private readonly agent: http.Agent;
  private readonly authorization: string | undefined;
  private readonly closing = new AbortController();
  private inFlight: http.ClientRequest | undefined;
  private probe: { atMs: number; found: ScrapeError | null } | undefined;

  constructor(
    readonly url: URL,
    access: MetricsAccess,
    private readonly limits: Limits,
  ) {
    this.authorization = authorizationFor(access);
    this.transport = url.protocol === 'https:' ? https : http;
    this.agent = new this.transport.Agent({ keepAlive: true, ...tlsOptionsFor(access.tls) });
  }

  /** Lends the decompressed body piece by piece: copy what is kept. Throws a ScrapeError. */
  async request(ask: Ask, onChunk: (chunk: Buffer) => void): Promise<void> {
    const { requestTimeoutMs, scrapeBytes } = this.limits;
    this.latest = { sentMs: performance.now(), bytes: 0 };
    const deadline = { passed: false, inHandshake: false };
    const timer = setTimeout(() => {
      const socket = this.inFlight?.socket as { secureConnecting?: boolean } | null | undefined;
      Object.assign(deadline, { passed: true, inHandshake: socket?.secureConnecting === true });
      this.inFlight?.destroy();
    }, requestTimeoutMs);
    try {
      const response = await this.follow(ask, () => deadline.passed);
      this.latest.answeredMs = performance.now();
      if (response.statusCode !== 200) {
        throw await (ask.explainStatus ?? statusFailure)(response, this.authorization);
      }
      this.latest.bytes = await readBody(response, ask.maxBytes ?? scrapeBytes, onChunk);
      this.probe = undefined;
    } catch (error) {
      this.inFlight?.destroy();
      if (this.closing.signal.aborted) throw new ScrapeError('other', 'is no longer being read.');
      if (!deadline.passed) throw await this.explain(error);
      const within = `within ${formatDuration(requestTimeoutMs)} (limits.requestTimeout)`;
      const what = this.latest.answeredMs ? 'finish its reply' : 'answer';
      const found = deadline.inHandshake ? await this.whatListens() : null;
      throw found ?? new ScrapeError('timeout', `did not ${what} ${within}.`);
    } finally {
      clearTimeout(timer);
      this.inFlight = undefined;
    }
  }

  close(): void {
    this.closing.abort();
    this.inFlight?.destroy();
    this.agent.destroy();
  }

  private async follow(ask: Ask, isLate: () => boolean): Promise<http.IncomingMessage> {
    const { pathname, search } = this.url;
    let path =
      (ask.path ?? pathname) + search + (ask.query ? `${search ? '&' : '?'}${ask.query}` : '');
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const response = await this.send(path, ask).catch((error: NodeJS.ErrnoException) => {
        // The server may have closed a kept connection just as it was used again.
        const wasStale = this.inFlight?.reusedSocket && error.code === 'ECONNRESET';
        if (!wasStale || isLate()) throw error;
        return this.send(path, ask);
      });
      const next = redirectTarget(response, new URL(this.url.origin + path));
      if (!next) return response;
      response.destroy();
      path = next;
    }
    throw new ScrapeError('redirect', `redirects more than ${MOST_REDIRECTS} times.`);
  }

  private send(path: string, ask: Ask): Promise<http.IncomingMessage> {
    const { accept, json, form } = ask;
    const body = json ?? form;
    const { authorization, agent } = this;
    const { hostname, port } = urlToHttpOptions(this.url);
    const headers = {
      accept,
      'accept-encoding': 'gzip',
      'user-agent': 'brakelight',
      ...(authorization && { authorization }),
      ...(json && { 'content-type': 'application/json' }),
      ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
      ...ask.headers,
    };
    return new Promise((resolve, reject) => {
      this.closing.signal.throwIfAborted();
      const options = { hostname, port, path, agent, headers, method: body ? 'POST' : 'GET' };
      this.inFlight = this.transport.request(options, resolve);
      this.inFlight.on('error', reject).end(body);
    });
  }

  private async explain(error: unknown): Promise<ScrapeError> {
    const { failure, mayBeAnotherProtocol } = connectionFailure(error, this.url);
    return (mayBeAnotherProtocol ? await this.whatListens() : null) ?? failure;
  }

  /** Greetings in other protocols leave lines in the server's log, so they are sent seldom. */
  private async whatListens(): Promise<ScrapeError | null> {
    const atMs = performance.now();
    if (!this.probe || atMs - this.probe.atMs > PROBE_EVERY_MS) {
      this.probe = { atMs, found: await identifyPort(this.url, this.closing.signal) };
    }
    return this.probe.found;
  }
}

import { uniq, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { pause } from '@/lib/io/pause';
import { Endpoint } from '@/lib/jmx-exporter-client/http/endpoint';
import { ScrapeError } from '@/lib/jmx-exporter-client/scrape-error';
import type { ClusterSettings, PrometheusSettings } from '@/lib/model/cluster-settings';
import { formatSelector, type LabelMatcher } from '@/lib/model/label-matcher';
import type { FailureCode } from '@/lib/model/outcome';
import { MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { type Labels, labelsKey, readMatrix, type SampleSink } from './matrix';
import { PrometheusError } from './prometheus-error';
import { type Priority, queueOf } from './query-queue';
import { asRefused, explainRefusal, quoteServer, type Remedy } from './refusals';

const MOST_REPLY_BYTES = 48 * 2 ** 20;
const LONGEST_GET = 4000;
const HISTORY_ATTEMPTS = 3;
const GAVE_UP: FailureCode[] = ['http-status', 'timeout', 'disconnected'];
/** A list that is refused even for this little time is too long for another reason. */
const LEAST_LIST_SPAN_MS = 10 * MINUTE_MS;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** Refused for its size: a smaller query may pass. */
export class TooLarge extends PrometheusError {
  constructor(
    message: string,
    readonly remedy: Remedy,
  ) {
    super('limit', message);
  }
}

const envelopeSchema = z.object({
  status: z.enum(['success', 'error']),
  data: z.unknown().optional(),
  error: z.string().optional(),
  warnings: z.array(z.string()).nullish(),
  /** VictoriaMetrics sets this when a storage node is away. */
  isPartial: z.boolean().optional(),
});
const labelsSchema = z.record(z.string(), z.string());
const resultSchema = z.object({
  result: z.array(
    z.object({
      metric: labelsSchema,
      values: z.array(z.tuple([z.number(), z.string()])).optional(),
    }),
  ),
});

const seconds = (ms: number) => String(ms / SECOND_MS);
const during = ({ from, to }: TimeRange) => ({
  start: String(Math.floor(from / SECOND_MS)),
  end: String(Math.ceil(to / SECOND_MS)),
});

/** The queries of one piece of work, with what they cost and what the server warned of. */
export interface Session {
  queries: number;
  /** Why the replies may lack data. */
  warning: string | null;
  /** While set, a failure is not tried again and starts no back-off. */
  isOptional: boolean;
  get<T>(path: string, parameters: Record<string, string>, data: z.ZodType<T>): Promise<T>;
  names(range: TimeRange, matchers?: LabelMatcher[]): Promise<string[]>;
  /** May also give series that had no sample in the range, but shortly before or after. */
  series(matchers: LabelMatcher[], range: TimeRange): Promise<Labels[]>;
  /** The raw samples with `from < time <= to`. */
  samples(matchers: LabelMatcher[], range: TimeRange, sink: SampleSink): Promise<void>;
}

export type Api = ReturnType<typeof createApi>;

/** A Prometheus-compatible query API. All that it throws is a PrometheusError, or the signal's reason. */
export function createApi(cluster: ClusterSettings, first: PrometheusSettings, priority: Priority) {
  const { url } = first;
  const queue = queueOf(url);
  const connect = ({ access }: PrometheusSettings) =>
    new Endpoint(new URL(url + access.search), access, cluster.limits);
  let settings = first;
  let endpoint: Endpoint | null = null;
  /** Reused, since a buffer for each reply would wait long for the garbage collector. */
  let buffer = Buffer.alloc(0);
  /** The longest time for which the server lists names or series. */
  let listSpanMs = Infinity;

  function disconnect() {
    endpoint?.close();
    endpoint = null;
  }

  async function send(path: string, parameters: Record<string, string>): Promise<Buffer> {
    // A renewed token or certificate replaces the settings.
    if (cluster.prometheus && cluster.prometheus !== settings) disconnect();
    settings = cluster.prometheus ?? settings;
    endpoint ??= connect(settings);
    const encoded = new URLSearchParams(parameters).toString();
    const isPost = encoded.length > LONGEST_GET && !path.startsWith('label/');
    let length = 0;
    await endpoint.request(
      {
        path: `${endpoint.url.pathname.replace(/\/$/, '')}/api/v1/${path}`,
        query: isPost ? null : encoded,
        form: isPost ? encoded : undefined,
        accept: 'application/json',
        headers: {
          // Compressing costs Prometheus more than the query does, and gains nothing on one machine.
          ...(LOOPBACK.test(endpoint.url.hostname) && { 'accept-encoding': 'identity' }),
          ...settings.access.headers,
        },
        maxBytes: Math.min(MOST_REPLY_BYTES, cluster.limits.scrapeBytes),
        explainStatus: (response, authorization) =>
          explainRefusal(response, authorization, { settings, isPost }),
      },
      (chunk) => {
        const needed = length + chunk.length;
        if (needed > buffer.length) buffer = Buffer.concat([buffer], Math.ceil(needed * 1.5));
        length += chunk.copy(buffer, length);
      },
    );
    return buffer.subarray(0, length);
  }

  function open(signal: AbortSignal, isTurnTaken: boolean): Session {
    async function attempt<T>(request: () => Promise<T>): Promise<T | PrometheusError> {
      const resting = queue.backOff();
      if (resting) return resting.cause;
      signal.addEventListener('abort', disconnect);
      try {
        session.queries++;
        const result = await request();
        queue.noteSuccess();
        return result;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ScrapeError)) throw error;
        const { code, message, remedy, retryAfterMs } = asRefused(error);
        const sentence = `Prometheus at ${url} ${message}`;
        if (remedy === 'none' || (session.isOptional && !retryAfterMs))
          throw new PrometheusError(code, sentence);
        if (remedy !== 'wait') throw new TooLarge(sentence, remedy);
        const failure = new PrometheusError(code, sentence);
        queue.noteFailure(failure, retryAfterMs);
        return failure;
      } finally {
        signal.removeEventListener('abort', disconnect);
      }
    }

    /** A live poll does not wait out a back-off: it is a blind spot, and the next one tries again. */
    async function ask<T>(request: () => Promise<T>): Promise<T> {
      for (let attempts = priority === 'live' ? 1 : HISTORY_ATTEMPTS; ; attempts--) {
        while (priority === 'history' && queue.backOff() && !signal.aborted) {
          await pause(queue.backOff()?.ms ?? 0, signal);
        }
        signal.throwIfAborted();
        const result = await (isTurnTaken
          ? attempt(request)
          : queue.run(priority, signal, () => attempt(request)));
        if (!(result instanceof PrometheusError)) return result;
        if (attempts === 1) throw result;
      }
    }

    /** A gateway that gives up on a large query says no more than one whose server is down. A trivial query tells which. */
    async function askSized<T>(request: () => Promise<T>): Promise<T> {
      try {
        return await ask(request);
      } catch (error) {
        const mayBeSize =
          error instanceof PrometheusError &&
          error === queue.backOff()?.cause &&
          GAVE_UP.includes(error.code);
        if (!mayBeSize || priority === 'live' || session.isOptional) throw error;
        await session.get('query', { query: 'vector(1)' }, z.unknown());
        throw new TooLarge(error.message, 'less-time');
      }
    }

    /** Asks for less time at once where the server limits that. An item may come several times. */
    async function list<T>(
      path: string,
      matchers: LabelMatcher[],
      range: TimeRange,
      item: z.ZodType<T>,
    ): Promise<T[]> {
      const { from, to } = range;
      if (to - from <= listSpanMs) {
        const match = matchers.length > 0 && { 'match[]': formatSelector(matchers) };
        const reply = async () => (await send(path, { ...match, ...during(range) })).toString();
        try {
          return (await askSized(async () => dataIn(await reply(), z.array(item).nullish()))) ?? [];
        } catch (error) {
          if (!(error instanceof TooLarge) || error.remedy !== 'less-time') throw error;
          const isTimeToBlame = to - from > LEAST_LIST_SPAN_MS;
          listSpanMs = isTimeToBlame ? 0.75 * (to - from) : Infinity;
          if (!isTimeToBlame) throw error;
        }
      }
      const middle = Math.round((from + to) / 2);
      const earlier = await list(path, matchers, { from, to: middle }, item);
      return earlier.concat(await list(path, matchers, { from: middle, to }, item));
    }

    function dataIn<T>(text: string, schema: z.ZodType<T>): T {
      let envelope;
      try {
        envelope = envelopeSchema.parse(JSON.parse(text));
        if (envelope.status === 'success') {
          const warning = envelope.warnings?.find((each) => !each.startsWith('PromQL info'));
          if (warning !== undefined)
            session.warning = `it warned ${quoteServer(warning, settings)}`;
          if (envelope.isPartial) session.warning = 'it marked its reply as partial';
          return schema.parse(envelope.data);
        }
      } catch {
        throw new ScrapeError(
          'unsupported',
          `answered with ${kindOf(text)}, not as a query API does.`,
        );
      }
      throw new ScrapeError('http-status', `said ${quoteServer(envelope.error ?? '', settings)}.`);
    }

    const session: Session = {
      queries: 0,
      warning: null,
      isOptional: false,
      get: (path, parameters, data) =>
        ask(async () => dataIn((await send(path, parameters)).toString(), data)),
      names: async (range, matchers = []) =>
        uniq(await list('label/__name__/values', matchers, range, z.string())),
      series: async (matchers, range) =>
        uniqBy(await list('series', matchers, range, labelsSchema), labelsKey),
      samples: (matchers, range, sink) =>
        askSized(async () => {
          // Prometheus 2 includes a range's start and 3 does not, so ask for more and cut it here.
          const span = Math.floor((range.to - range.from) / SECOND_MS) + 1;
          const query = `${formatSelector(matchers)}[${span}s]`;
          const reply = await send('query', { query, time: seconds(range.to) });
          readMatrix(reply, range, sink, (text) => dataIn(text, resultSchema).result);
        }),
    };
    return session;
  }

  return {
    url,
    /** A live poll keeps its turn for all of its queries, so that no query for history comes between. */
    work: <T>(signal: AbortSignal, job: (session: Session) => Promise<T>): Promise<T> =>
      priority === 'live'
        ? queue.run(priority, signal, () => job(open(signal, true)))
        : job(open(signal, false)),
    close: disconnect,
  };
}

function kindOf(reply: string): string {
  if (/^\s*</.test(reply)) return 'an HTML page';
  return /^# (HELP|TYPE) /m.test(reply)
    ? "an exporter's page, which --metrics takes"
    : 'other data';
}

import { pause } from '@/lib/io/pause';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { RawPoll } from '@/lib/model/raw-poll';
import { HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { createApi, type Session } from './api';
import { findAnchors } from './find-targets';
import { partialReply, type PrometheusError } from './prometheus-error';
import { prometheusOf, type Reading, startReading } from './reading';
import { createRounds } from './rounds';

/** The samples of two windows are held in memory, at 8 bytes each. */
const WINDOW = { samples: 2_000_000, mostPolls: 240, fewestPolls: 2, firstMs: 10 * MINUTE_MS };
const LONGEST_EMPTY_WINDOW_MS = 6 * HOUR_MS;
/** A warning mostly passes. */
const AFTER_A_WARNING_MS = 2 * SECOND_MS;
const OLDEST_WITHIN_MS = 10 * MINUTE_MS;

export interface ReadOptions {
  signal: AbortSignal;
  /** Those that Kafka lists, by which a host in a label gives an id. */
  brokers?: BrokerAddress[];
  /**
   * Called before the polls of a time for which Prometheus warned, even if there are none. It may
   * throw, to read that time later. Without it, the time is asked for once more.
   */
  onWarning?: (time: TimeRange, error: PrometheusError) => void;
}

/** One cluster's past in Prometheus. Its methods throw a PrometheusError, or the signal's reason. */
export interface PrometheusSource {
  /**
   * The polls with `from <= scheduledAt < to`, in order, on multiples of the scrape interval. There
   * are none where it holds no broker. The cluster that is found first is the one read ever after.
   */
  polls(range: TimeRange, options: ReadOptions): AsyncIterable<RawPoll>;
  /** About when the brokers' samples begin in the range, never later; null if it has none. */
  oldestSampleAt(range: TimeRange, options: ReadOptions): Promise<number | null>;
  /** What to tell the user when a range has had no polls. */
  whyEmpty(range: TimeRange, options: ReadOptions): Promise<PrometheusError>;
  close(): void;
}

export function createPrometheusSource(cluster: ClusterSettings): PrometheusSource {
  const settings = prometheusOf(cluster);
  const api = createApi(cluster, settings, 'history');
  let started: Reading | undefined;
  let series = 0;
  const work = <T>(signal: AbortSignal, job: (session: Session, reading: Reading) => Promise<T>) =>
    api.work(signal, async (session) =>
      job(session, (started ??= await startReading(session, cluster))),
    );

  /** Reads as much of the range as fits in memory. */
  async function readWindow(
    session: Session,
    reading: Reading,
    range: TimeRange,
    options: ReadOptions,
  ) {
    const surveyed = await reading.survey(session, range, options.brokers);
    const { nodes } = surveyed;
    const intervalMs = reading.intervalOf(nodes, range.from);
    // The catalog may just have been emptied.
    series = reading.seriesIn(nodes) || series;
    const polls = Math.min(WINDOW.mostPolls, WINDOW.samples / series);
    const fitsMs = Math.ceil(Math.max(WINDOW.fewestPolls, polls)) * reading.scrapeIntervalMs();
    const to = nodes.length > 0 ? Math.min(range.to, range.from + fitsMs) : range.to;
    const read = await reading.load(session, surveyed, {
      from: range.from - intervalMs - SECOND_MS,
      to,
    });
    return { reading, nodes, read, from: range.from, to, fitsMs, warning: session.warning };
  }

  type Window = Awaited<ReturnType<typeof readWindow>>;

  /** The range's windows in order. Prometheus works on the next one while one is judged. */
  async function* windows(range: TimeRange, options: ReadOptions): AsyncGenerator<Window> {
    const left = new AbortController();
    const signal = AbortSignal.any([options.signal, left.signal]);
    async function load(from: number, spanMs: number) {
      const wanted = { from, to: Math.min(range.to, from + spanMs) };
      const ask = () =>
        work(signal, (session, reading) => readWindow(session, reading, wanted, options));
      const window = await ask();
      return window.warning && !options.onWarning
        ? pause(AFTER_A_WARNING_MS, signal).then(ask)
        : window;
    }
    let ahead: Promise<Window> | undefined;
    let settled: Promise<unknown> = Promise.resolve();
    let spanMs = WINDOW.firstMs;
    try {
      for (let from = range.from; from < range.to;) {
        const window = await (ahead ?? load(from, spanMs));
        const { reading, nodes, to, fitsMs, warning } = window;
        if (warning) options.onWarning?.({ from, to }, partialReply(settings.url, warning));
        spanMs = nodes.length > 0 ? fitsMs : Math.min(2 * spanMs, LONGEST_EMPTY_WINDOW_MS);
        ahead = to < range.to ? load(to, spanMs) : undefined;
        settled = Promise.allSettled([ahead]);
        const targets = nodes.flatMap((node) => node.targets);
        const profiled = targets.filter(({ target }) => target.profile);
        yield window;
        const held = targets.flatMap(({ scrapes }) => scrapes.list);
        reading.server.catalog.release(held, to < range.to);
        // An address has passed to another broker, which the next window was read without knowing.
        if (profiled.some(({ target }) => !target.profile)) {
          await settled;
          ahead = undefined;
        }
        from = to;
      }
    } finally {
      left.abort();
      await settled;
    }
  }

  async function* polls(range: TimeRange, options: ReadOptions): AsyncGenerator<RawPoll> {
    const rounds = createRounds(false);
    for await (const { reading, nodes, read, from, to } of windows(range, options)) {
      for (let next = from; nodes.length > 0;) {
        const intervalMs = reading.intervalOf(nodes, next);
        const at = Math.ceil(next / intervalMs) * intervalMs;
        if (at >= to) break;
        options.signal.throwIfAborted();
        const round = rounds.at(nodes, at, intervalMs, read);
        if (round.scrapes.length + round.pendingNodes.length > 0) {
          yield { scheduledAt: at, intervalMs, admin: null, slowAdmin: null, ...round };
        }
        next = at + 1;
      }
    }
  }

  return {
    polls,
    oldestSampleAt: (range, { signal }) =>
      work(signal, async (session, { server }) => {
        const wanted = await server.names(session, range, settings.selector);
        const hasAny = async (from: number, to: number) =>
          (await findAnchors(session, wanted, settings.selector, { from, to })).length > 0;
        let { from, to } = range;
        if (!(await hasAny(from, to))) return session.warning ? from : null;
        while (to - from > OLDEST_WITHIN_MS) {
          const middle = Math.round((from + to) / 2);
          if (await hasAny(from, middle)) to = middle;
          else from = middle;
        }
        // A store that is away may hold older ones.
        return session.warning ? range.from : from;
      }),
    whyEmpty: (range, { signal }) =>
      work(signal, (session, reading) => reading.whyNone(session, range)),
    close: () => api.close(),
  };
}

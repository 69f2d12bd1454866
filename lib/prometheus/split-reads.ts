import type { LabelMatcher } from '@/lib/model/label-matcher';
import { SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { type Session, TooLarge } from './api';
import type { Labels, SampleSink } from './matrix';
import { PrometheusError } from './prometheus-error';
import { oneOf, placesOf } from './targets';

/** VictoriaMetrics takes queries of up to 16 kB. */
export const LONGEST_LIST = 6000;
/** Below this, fewer series help more than less time. */
const SHORTEST_SPAN_MS = 120 * SECOND_MS;
const LEAST_SPAN_MS = 5 * SECOND_MS;
/** A limit that has not been met for this many queries is tried again: it may have been one large metric's. */
const QUERIES_BEFORE_GROWING = 200;

const NO_LIMITS = { spanMs: Infinity, width: Infinity };

export interface Wanted {
  names: string[];
  places: Labels[];
  matchers: LabelMatcher[];
}

export function halves<T>(list: T[]): T[][] {
  const half = Math.ceil(list.length / 2);
  return [list.slice(0, half), list.slice(half)];
}

function bySeries(wanted: Wanted): Wanted[] | null {
  const { names, places } = wanted;
  const isPlacesTurn = places.length > 1 && names.join().length <= LONGEST_LIST;
  if (isPlacesTurn) return halves(places).map((some) => ({ ...wanted, places: some }));
  return names.length > 1 ? halves(names).map((some) => ({ ...wanted, names: some })) : null;
}

const isTooLong = ({ names, places }: Wanted) =>
  Math.max(names.join().length, places.map(({ instance }) => instance).join().length) >
  LONGEST_LIST;

/** Reads samples in as many queries as the server's limits take, and remembers those limits. */
export function createSplitReads() {
  const most = { ...NO_LIMITS };
  let sinceRefusal = 0;

  /** `seriesOf` estimates how many series a query has, to hold it against those that were refused. */
  return async function read(
    session: Session,
    wanted: Wanted,
    range: TimeRange,
    sink: SampleSink,
    seriesOf: (wanted: Wanted) => number,
  ): Promise<void> {
    const { from, to } = range;
    if (wanted.names.length === 0 || wanted.places.length === 0 || to <= from) return;
    const [spanMs, width] = [to - from, seriesOf(wanted)];
    const narrower = bySeries(wanted);
    const inParts = async (parts: Wanted[]) => {
      for (const part of parts) await read(session, part, range, sink, seriesOf);
    };
    const inHalves = async () => {
      const middle = from + Math.ceil(spanMs / 2);
      await read(session, wanted, { from, to: middle }, sink, seriesOf);
      await read(session, wanted, { from: middle, to }, sink, seriesOf);
    };
    if (narrower && isTooLong(wanted)) return inParts(narrower);
    if (narrower && width > most.width) return inParts(narrower);
    if (spanMs > most.spanMs) return inHalves();

    const matchers = [oneOf('__name__', wanted.names), ...placesOf(wanted.places)];
    try {
      await session.samples([...matchers, ...wanted.matchers], range, sink);
    } catch (error) {
      // It may have taken too long for its size, so the next attempt asks for less.
      if (error instanceof PrometheusError && error.code === 'timeout') {
        most.spanMs = Math.max(SHORTEST_SPAN_MS, Math.min(most.spanMs, spanMs / 2));
      }
      if (!(error instanceof TooLarge)) throw error;
      sinceRefusal = 0;
      const isForTime = error.remedy === 'less-time';
      if (isForTime && spanMs > SHORTEST_SPAN_MS) {
        most.spanMs = Math.max(SHORTEST_SPAN_MS, spanMs * 0.75);
        return inHalves();
      }
      if (narrower) {
        most.width = width * 0.75;
        return inParts(narrower);
      }
      if (isForTime && spanMs > LEAST_SPAN_MS) return inHalves();
      // Size was not the trouble, or not that of the other queries.
      Object.assign(most, NO_LIMITS);
      throw error;
    }
    if (++sinceRefusal % QUERIES_BEFORE_GROWING === 0) {
      most.spanMs *= 2;
      most.width *= 2;
    }
  };
}

export type SplitReads = ReturnType<typeof createSplitReads>;

import { mean, measured } from '@/lib/analysis/statistics';
import { CAUSES } from '@/lib/causes/causes';
import type { Finding } from '@/lib/model/finding';
import type { IncidentCharts, IncidentRecord, TimeSeries, Values } from '@/lib/model/history';
import { DAY_MS, MINUTE_MS, type TimeRange } from '@/lib/model/time-range';

export interface Surroundings {
  /** When other incidents held, and any trouble that was too brief for one or led up to one. */
  others: TimeRange[];
  /** The last calm time, where the charts hold too little of it. */
  earlier: Pick<IncidentCharts, 'range' | 'brokers' | 'clients'> | null;
}

/** Null where nothing was measured, and `disturbed` where all that was lies in other trouble. */
export type Mean = number | null | 'disturbed';

type Axis = Pick<TimeSeries<unknown>, 'times' | 'stepMs'>;

/** Kafka's percentiles go on showing slow requests for about this long. */
const PERCENTILES_LINGER_MS = 5 * MINUTE_MS;

/** From the poll before each was first seen to the one that found it gone, as those may hold some of it. */
export const troubledTimes = (findings: readonly Finding[], intervalMs: number): TimeRange[] =>
  findings
    .filter(({ kind, expected }) => CAUSES[kind].opensIncident && !expected)
    .map(({ since, overBy, lastHeldAt }) => ({
      from: since - intervalMs,
      to: overBy ?? lastHeldAt,
    }));

/** Until the figures are calm again. */
export const withTails = (others: readonly TimeRange[]): TimeRange[] =>
  others.map(({ from, to }) => ({ from, to: to + PERCENTILES_LINGER_MS }));

/** The last minute or more that was free of trouble, in the day before this one. No longer than its charts' margin. */
export function lastCalmBefore(
  { openedAt, charts }: IncidentRecord,
  others: readonly TimeRange[],
): TimeRange | null {
  const ends = [openedAt, ...others.map(({ from }) => from).filter((from) => from < openedAt)];
  for (const to of ends.sort((a, b) => b - a)) {
    const troubledUntil = others.filter(({ from }) => from < to).map((other) => other.to + 1);
    const from = Math.max(to - (openedAt - charts.range.from), openedAt - DAY_MS, ...troubledUntil);
    if (to - from >= MINUTE_MS) return { from, to: to - 1 };
  }
  return null;
}

/** A line's means before, during and after a span. Before and after leave out the time of `others`. */
export function meansAround(
  { times, stepMs }: Axis,
  values: Values,
  span: TimeRange,
  others: readonly TimeRange[] = [],
): Record<'before' | 'during' | 'after', Mean> {
  const overlaps = (time: number, { from, to }: TimeRange) => time + stepMs > from && time <= to;
  const meanWhere = (test: (time: number) => boolean) =>
    mean(measured(times.map((time, index) => (test(time) ? values[index] : null))));
  const calmMean = (test: (time: number) => boolean): Mean =>
    meanWhere((time) => test(time) && !others.some((other) => overlaps(time, other))) ??
    (meanWhere(test) === null ? null : 'disturbed');
  return {
    before: calmMean((time) => time + stepMs <= span.from),
    during: meanWhere((time) => overlaps(time, span)),
    after: calmMean((time) => time > span.to),
  };
}

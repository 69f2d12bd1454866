import { countOf, MBEANS, type Metric } from '@/lib/model/mbeans';
import { Readings } from '@/lib/model/readings';
import type { Reading } from '@/lib/model/scrape';
import { Change } from './counters';
import { Totals } from './totals';

/** Kafka's meters update this average every five seconds, and it falls by a factor of e a minute. */
const [TICK_SECONDS, MINUTE_SECONDS] = [5, 60];
/** It never reaches zero by itself. One event takes three minutes to fall below this. */
const LEAST_PER_SEC = 0.001;

/** Their figure is a share of the time, where `Count` has nanoseconds. */
const isOfNanos = (metric: Metric) => metric.endsWith('Nanos');
/** Their signals count single events, which a fading average would repeat for minutes. */
const EVENTS: Metric[] = ['isrShrinks', 'isrExpands'];
const MEANS = (Object.keys(MBEANS) as Metric[]).filter(countOf);

/** By metric and series. */
export type OneMinuteRates = Map<Metric, Totals>;

export function indexRates(all: Reading[] = []): OneMinuteRates {
  const { columns } = Readings.from(all);
  return new Map(Array.from(columns, ([metric, column]) => [metric, Totals.of(metric, column)]));
}

/** What the average rose by beyond its slowest possible fall, so that no event is made up. */
function eventsBetween(before: number, now: number, seconds: number): number {
  const ticks = Math.max(0, Math.floor((seconds - 1) / TICK_SECONDS));
  const fall = Math.exp((-ticks * TICK_SECONDS) / MINUTE_SECONDS);
  const events = (now - before * fall) * MINUTE_SECONDS;
  // An event early in the interval has faded more than one at its end.
  return events < fall / 2 ? 0 : Math.max(1, Math.round(events / Math.sqrt(fall)));
}

/** Lets each one-minute rate stand in for its meter, as a counter that grew at that rate. */
export function withOneMinuteRates(
  change: Change,
  rates: OneMinuteRates,
  ratesBefore: OneMinuteRates | undefined,
): Change {
  if (rates.size === 0 || !change.before) return change;
  const { seconds } = change;
  const [now, before] = [change.now.copy(), change.before.copy()];
  for (const [metric, series] of rates) {
    const growthOf = (rate: number, key: string) => {
      if (EVENTS.includes(metric))
        return eventsBetween(ratesBefore?.get(metric)?.get(key) ?? NaN, rate, seconds);
      if (isOfNanos(metric)) return rate * 1e9 * seconds;
      return rate < LEAST_PER_SEC ? 0 : rate * seconds;
    };
    now.set(metric, series.map(growthOf));
    before.set(
      metric,
      series.map(() => 0),
    );
  }
  // A lifetime mean says nothing of an interval without the true count.
  for (const mean of MEANS) if (rates.has(countOf(mean) ?? mean)) now.set(mean, Totals.NONE);
  return new Change(now, before, seconds);
}

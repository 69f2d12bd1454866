import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Readings } from '@/lib/model/readings';
import { Totals, WHOLE } from './totals';

const METRICS = Object.keys(MBEANS) as Metric[];
const COUNTERS = METRICS.filter((metric) => MBEANS[metric].kind === 'counter');
/** All that is compared with the scrape before, and the percentiles that go with the means. */
const KEYED: Metric[] = [
  ...METRICS.filter((metric) => MBEANS[metric].kind !== 'gauge'),
  'requestTimeP50',
  'requestTimeP99',
];

/** By metric and series; other gauges have none. */
export class Counters {
  constructor(private readonly byMetric = new Map<Metric, Totals>()) {}

  /** `earlier` only spares finding the keys again. */
  static from(readings: Readings, earlier?: Counters): Counters {
    const counters = new Counters();
    for (const metric of KEYED)
      counters.set(metric, Totals.of(metric, readings.column(metric), earlier?.of(metric)));
    return counters;
  }

  of(metric: Metric): Totals {
    return this.byMetric.get(metric) ?? Totals.NONE;
  }

  set(metric: Metric, totals: Totals): void {
    this.byMetric.set(metric, totals);
  }

  copy(): Counters {
    return new Counters(new Map(this.byMetric));
  }
}

/** Null for a series that is missing from either scrape, fell, or is too large to show so small a step. */
export function growthOf(now: number | undefined, before: number | undefined): number | null {
  if (now === undefined || before === undefined) return null;
  const least = now > Number.MAX_SAFE_INTEGER ? now * Number.EPSILON * 100 : 0;
  return now - before >= least ? now - before : null;
}

/** Two scrapes of one running process. Without an earlier one, nothing has a rate. */
export class Change {
  constructor(
    readonly now: Counters,
    readonly before: Counters | null,
    readonly seconds: number,
  ) {}

  growth(counter: Metric, key = WHOLE): number | null {
    return growthOf(this.now.of(counter).get(key), this.before?.of(counter).get(key));
  }

  /** For meters that Kafka creates on first use: beside older siblings, a new one began at zero. */
  growthFromBirth(counter: Metric, key: string): number | null {
    const before = this.before?.of(counter);
    if (!before?.size || before.has(key)) return this.growth(counter, key);
    const count = this.now.of(counter).get(key) ?? NaN;
    return Number.isNaN(count) ? null : count;
  }

  perSec(growth: number | null): number | null {
    return growth === null ? null : growth / this.seconds;
  }

  rate(counter: Metric, key = WHOLE): number | null {
    return this.perSec(this.growth(counter, key));
  }

  /** A histogram's own mean covers its lifetime, but times its count it gives a sum. */
  intervalMean(count: Metric, mean: Metric, key = WHOLE): number | null {
    const added = this.growth(count, key);
    if (!added || !this.before) return null;
    const sumIn = (counters: Counters) => {
      const samples = counters.of(count).get(key) ?? NaN;
      return samples === 0 ? 0 : samples * (counters.of(mean).get(key) ?? NaN);
    };
    const value = (sumIn(this.now) - sumIn(this.before)) / added;
    // The count and the mean are read an instant apart, which can put the sum a few samples short.
    const least = -10 * ((this.now.of(mean).get(key) ?? 0) + 1);
    return value >= least ? Math.max(0, value) : null;
  }

  /** Ends its use. A series that fell or went is no base for a rate: its return would look like a leap. */
  baseForNext(): Counters {
    const { now, before } = this;
    if (!before) return now;
    for (const metric of COUNTERS) {
      const totals = now.of(metric);
      if ((totals.get(WHOLE) ?? Infinity) < (before.of(metric).get(WHOLE) ?? 0))
        now.set(
          metric,
          totals.map((value, key) => (key === WHOLE ? NaN : value)),
        );
    }
    for (const metric of ['requests', 'requestErrors'] as const)
      now.set(metric, now.of(metric).withKeysOf(before.of(metric)));
    return now;
  }
}

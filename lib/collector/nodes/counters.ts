import type { Metric } from '@/lib/model/mbeans';
import type { Tags } from '@/lib/model/scrape';
import type { Readings } from './readings';

/** The key of a series without tags, such as a broker's total beside those of its topics. */
export const WHOLE = '';

export const pairKey = (first = '', second = ''): string => `${first} ${second}`;
export const splitPair = (key: string) => key.split(' ') as [string, string];

const whole = () => WHOLE;
const byTopic = ({ topic }: Tags) => topic ?? WHOLE;
export const byPhase = ({ request, phase }: Tags) => pairKey(request, phase);

/** All that is compared with the scrape before, and what tells its series apart. */
const KEYS = {
  handlerIdleNanos: whole,
  brokerHandlerIdleNanos: whole,
  controllerHandlerIdleNanos: whole,
  networkWaitNanos: ({ listener, networkProcessor }) => pairKey(listener, networkProcessor),
  requestTimeCount: byPhase,
  requestTimeMean: byPhase,
  requests: ({ request }) => request,
  requestErrors: ({ request, error }) => pairKey(request, error),
  bytesIn: byTopic,
  bytesOut: byTopic,
  messagesIn: byTopic,
  produceBatches: byTopic,
  replicationBytesIn: whole,
  replicationBytesOut: whole,
  isrShrinks: whole,
  isrExpands: whole,
  logFlushCount: whole,
  logFlushMean: whole,
  gcMillis: ({ collector }) => collector,
  cpuNanos: whole,
} satisfies Partial<Record<Metric, (tags: Tags) => string | undefined>>;

export type Counter = keyof typeof KEYS;
export type Counters = Record<Counter, Map<string, number>>;

/** Whether a metric only ever rises while its broker runs. */
export const isCumulative = (metric: Metric): boolean => metric in KEYS && !metric.endsWith('Mean');

export function readCounters(readings: Readings): Counters {
  const counters = Object.keys(KEYS) as Counter[];
  return Object.fromEntries(
    counters.map((counter) => [counter, readings.totals(counter, KEYS[counter])]),
  ) as Counters;
}

/** Two scrapes of one running process. Without an earlier one, nothing has a rate. */
export class Change {
  constructor(
    readonly now: Counters,
    readonly before: Counters | null,
    readonly seconds: number,
  ) {}

  /** Null for a series that is missing from either scrape, or fell. */
  growth(counter: Counter, key = WHOLE): number | null {
    const now = this.now[counter].get(key);
    const before = this.before?.[counter].get(key);
    return now === undefined || before === undefined || now < before ? null : now - before;
  }

  /** For meters that Kafka creates on first use: beside older siblings, a new one began at zero. */
  growthFromBirth(counter: Counter, key: string): number | null {
    const before = this.before?.[counter];
    if (!before?.size || before.has(key)) return this.growth(counter, key);
    return this.now[counter].get(key) ?? null;
  }

  perSec(growth: number | null): number | null {
    return growth === null ? null : growth / this.seconds;
  }

  rate(counter: Counter, key = WHOLE): number | null {
    return this.perSec(this.growth(counter, key));
  }

  /** A histogram's own mean covers its lifetime, but times its count it gives a sum. */
  intervalMean(count: Counter, mean: Counter, key = WHOLE): number | null {
    const added = this.growth(count, key);
    if (!added || !this.before) return null;
    const sumIn = (counters: Counters) => {
      const samples = counters[count].get(key) ?? NaN;
      return samples === 0 ? 0 : samples * (counters[mean].get(key) ?? NaN);
    };
    const value = (sumIn(this.now) - sumIn(this.before)) / added;
    return Number.isNaN(value) ? null : Math.max(0, value);
  }
}

export const asShare = (value: number | null): number | null =>
  value === null ? null : Math.min(1, Math.max(0, value));

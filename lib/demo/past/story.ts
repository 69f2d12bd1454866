import { DateTime } from 'luxon';
import { DAY_MS, HOUR_MS, MINUTE_MS, type TimeRange } from '@/lib/model/time-range';

const MIB = 2 ** 20;

export interface Flow {
  topic: string;
  producer: string;
  consumer: string;
  /** On all brokers, at a weekday's peak at the end of the history. */
  bytesPerSec: number;
  /** The share of that which it gained each day. */
  growth: number;
  /** How many times each record is read. */
  reads: number;
  recordBytes: number;
  recordsPerBatch: number;
  /** The share of a broker's handlers that 1 MiB/s takes. */
  handlerCost: number;
  /** How much heavier than the others the partitions of each broker are. */
  skew?: Record<number, number>;
}

/** The recorded shop in its high season. Its stock updates, sent one by one, are what it outgrows. */
export const FLOWS: Flow[] = [
  {
    topic: 'orders',
    producer: 'checkout',
    consumer: 'fulfilment',
    bytesPerSec: 6 * MIB,
    growth: 0.006,
    reads: 1,
    recordBytes: 1200,
    recordsPerBatch: 12,
    handlerCost: 0.035,
  },
  {
    topic: 'payments',
    producer: 'payment-gateway',
    consumer: 'fraud-check',
    bytesPerSec: 2.4 * MIB,
    growth: 0,
    reads: 1,
    recordBytes: 600,
    recordsPerBatch: 8,
    handlerCost: 0.04,
  },
  {
    topic: 'page-views',
    producer: 'storefront',
    consumer: 'analytics',
    bytesPerSec: 1.25 * MIB,
    growth: 0.008,
    reads: 2,
    recordBytes: 400,
    recordsPerBatch: 10,
    handlerCost: 0.15,
    skew: { 2: 3.6 },
  },
  {
    topic: 'stock-levels',
    producer: 'inventory-sync',
    consumer: 'search-indexer',
    bytesPerSec: 2.4 * MIB,
    growth: 0.012,
    reads: 1,
    recordBytes: 200,
    recordsPerBatch: 1,
    handlerCost: 0.27,
  },
];

/** Of a disk's size, each day: what is kept grows with the traffic. */
export const DISK_GROWTH: Record<number, number> = { 1: 0.0045, 2: 0.007, 3: 0.004 };

export interface Story extends TimeRange {
  /** One broker away at a time. */
  restarts: (TimeRange & { broker: number })[];
  crash: TimeRange & { broker: number };
  reassignment: TimeRange;
  /** The collector was down. */
  gap: TimeRange;
  /** Runs `storefront` into its quota. */
  sale: TimeRange;
  /** A full sync of the stock, which saturates one broker. */
  nightJob: TimeRange & { broker: number };
}

/** On the clock of the machine that runs the demo, which is most likely its reader's. */
export function storyEndingAt(to: number, days: number): Story {
  const during = (daysAgo: number, hour: number, minutes: number) => {
    const day = DateTime.fromMillis(to - daysAgo * DAY_MS).startOf('day');
    const from = day.set({ hour }).toMillis();
    return { from, to: from + minutes * MINUTE_MS };
  };
  const lastNight = during(0, 3, 30).to <= to ? 0 : 1;
  return {
    from: to - days * DAY_MS,
    to,
    restarts: [1, 2, 3].map((broker) => ({ broker, ...during(10, 8 + broker, 30) })),
    crash: { broker: 3, ...during(5, 9, 90) },
    reassignment: during(18, 14, 180),
    gap: during(23, 16, 420),
    sale: during(3, 19, 60),
    nightJob: { broker: 2, ...during(lastNight, 3, 30) },
  };
}

export const isDuring = (at: number, { from, to }: TimeRange): boolean => at >= from && at < to;

const WEEKDAY_LEVELS = [1, 0.98, 0.99, 1, 0.94, 0.72, 0.78];

/** The share of a weekday's peak: a lunchtime hump and a higher one in the evening. */
export function shoppingLevel(at: number): number {
  const time = DateTime.fromMillis(at);
  const hour = time.hour + (time.minute * MINUTE_MS) / HOUR_MS;
  const hump = (centre: number, width: number) =>
    Math.exp(-((((hour - centre + 36) % 24) - 12) ** 2) / (2 * width ** 2));
  return (
    (0.22 + 0.5 * hump(12.5, 2.6) + 0.77 * hump(19.8, 2.2)) *
    (WEEKDAY_LEVELS[time.weekday - 1] ?? 1)
  );
}

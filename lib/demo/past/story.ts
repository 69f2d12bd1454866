import { sumBy } from 'es-toolkit';
import { DateTime } from 'luxon';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { wander } from '../noise';

const MIB = 2 ** 20;

export interface Flow {
  topic: string;
  producer: string;
  consumer: string;
  /** On all brokers, at a weekday's peak at the end of the history. */
  bytesPerSec: number;
  /** The share of that which it gained each day. */
  growth: number;
  /** The share of a broker's handlers that 1 MiB/s takes. */
  handlerCost: number;
  /** Each record is a batch of its own, however many there are. */
  unbatched?: true;
}

/** The recorded shop in its high season. Its stock updates, sent one by one, are what it outgrows. */
export const FLOWS: Flow[] = [
  {
    topic: 'orders',
    producer: 'checkout',
    consumer: 'fulfilment',
    bytesPerSec: 0.3 * MIB,
    growth: 0.006,
    handlerCost: 0.035,
  },
  {
    topic: 'payments',
    producer: 'payment-gateway',
    consumer: 'fraud-check',
    bytesPerSec: 8 * MIB,
    growth: 0.004,
    handlerCost: 0.037,
  },
  {
    topic: 'page-views',
    producer: 'storefront',
    consumer: 'analytics',
    bytesPerSec: 1.15 * MIB,
    growth: 0.008,
    handlerCost: 0.16,
  },
  {
    topic: 'stock-levels',
    producer: 'inventory-sync',
    consumer: 'search-indexer',
    bytesPerSec: 2.4 * MIB,
    growth: 0.012,
    handlerCost: 0.27,
    unbatched: true,
  },
];

/** Of a disk's size, each day: what is kept grows with the traffic. */
export const DISK_GROWTH: Record<number, number> = { 1: 0.0045, 2: 0.007, 3: 0.004 };

export interface Story extends TimeRange {
  /** One broker away at a time. */
  restarts: (TimeRange & { broker: number })[];
  crash: TimeRange & { broker: number };
  reassignment: TimeRange;
  /** Runs `storefront` into its quota. */
  sale: TimeRange;
  /** A full sync of the stock, which saturates one broker. */
  nightJob: TimeRange & { broker: number };
}

/** Keeps simulated incidents out of the short ranges in which the recorded ones are looked at. */
const QUIET_MS = 2 * HOUR_MS;

/** On the clock of the machine that runs the demo, which is most likely its reader's. */
export function storyEndingAt(to: number, days: number): Story {
  const during = (daysAgo: number, hour: number, minutes: number) => {
    const day = DateTime.fromMillis(to - daysAgo * DAY_MS).startOf('day');
    const from = day.set({ hour }).toMillis();
    return { from, to: from + minutes * MINUTE_MS };
  };
  const lastNight = during(0, 3, 30).to <= to - QUIET_MS ? 0 : 1;
  return {
    from: Math.floor(to / HOUR_MS) * HOUR_MS - days * DAY_MS,
    to,
    restarts: [1, 2, 3].map((broker) => ({ broker, ...during(10, 8 + broker, 30) })),
    crash: { broker: 3, ...during(5, 9, 90) },
    reassignment: during(18, 14, 180),
    sale: during(3, 19, 60),
    nightJob: { broker: 2, ...during(lastNight, 3, 30) },
  };
}

export const isDuring = (at: number, { from, to }: TimeRange): boolean => at >= from && at < to;

/** From Sunday. */
const WEEKDAY_LEVELS = [0.72, 1, 0.98, 0.99, 1, 0.92, 0.64];
const QUIETEST_HOUR = 4;

/** The share of a weekday's peak: a lunchtime hump and a higher one in the evening. */
function shoppingLevel(at: number): number {
  const time = new Date(at);
  const hour = time.getHours() + time.getMinutes() / 60 + time.getSeconds() / 3600;
  const hump = (centre: number, width: number) =>
    Math.exp(-((((hour - centre + 36) % 24) - 12) ** 2) / (2 * width ** 2));
  const weekday = WEEKDAY_LEVELS[new Date(at - QUIETEST_HOUR * HOUR_MS).getDay()] ?? 1;
  return 0.22 + (0.5 * hump(12.5, 2.6) + 0.77 * hump(19.8, 2.2)) * weekday;
}

const SWAYS = [
  { everyMs: 37 * SECOND_MS, by: 0.02 },
  { everyMs: 7 * MINUTE_MS, by: 0.02 },
  { everyMs: 53 * MINUTE_MS, by: 0.03 },
];

/** What the flow's producer sends to all brokers, before the recording, during it and after. */
export function bytesPerSecOf(flow: Flow, at: number, story: Story): number {
  const sway = sumBy(SWAYS, ({ everyMs, by }) => by * wander(at / everyMs, FLOWS.indexOf(flow)));
  // It stops growing with the story, so that a demo that is left running outgrows no quota.
  const grown = 1 + (flow.growth * Math.min(0, at - story.to)) / DAY_MS;
  return flow.bytesPerSec * grown * shoppingLevel(at) * (1 + sway);
}

/** By how much its batches multiply when its traffic does. A busier producer also fills them more. */
export const batchGainOf = ({ unbatched }: Flow, gain: number): number =>
  unbatched ? gain : Math.sqrt(gain);

/** The shares of a broker's handlers, network threads and cores that so much traffic takes. */
export function loadOf(flows: { flow: Flow; bytesIn: number }[]) {
  const handlers = sumBy(flows, ({ flow, bytesIn }) => (flow.handlerCost * bytesIn) / MIB);
  return { handlers, network: 0.4 * handlers, cpu: 0.35 * handlers };
}

/** When the broker's process started, as of this time. */
export function startOf(broker: number, at: number, { from, restarts, crash }: Story): number {
  const starts = [...restarts, crash].filter((away) => away.broker === broker && away.to <= at);
  return starts.at(-1)?.to ?? from - 12 * DAY_MS;
}

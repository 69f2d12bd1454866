import type { Hourly } from '@/lib/analysis/capacity/forecast/daily-peaks';
import { HISTORY_DAYS, type ForecastOptions } from '@/lib/analysis/capacity/forecast/forecast';
import { createNoise, type Noise } from '@/lib/demo/noise';
import type { Mark } from '@/lib/model/samples';
import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';

export const END = Date.UTC(2030, 0, 7);
const TRUE_DAYS = 30;

/** A series in days from `END`. What happens only once is apart from the course that goes on. */
interface Shape {
  course: (day: number) => number;
  /** A factor on the course; null for a gap. */
  once?: (day: number) => number | null;
  marks?: Mark[];
  /** Makes it a disk, which scatters less than traffic does. */
  retentionDays?: number;
  neverReaches?: boolean;
}

const within = (day: number, from: number, days: number) => day >= from && day < from + days;

/** Between 0.6 % and 1.5 % of today's level a day. */
function growing(noise: Noise) {
  const perDay = noise.between(0.006, 0.015);
  return (day: number) => 1 + perDay * day;
}

/** Nights at 40 % of the peak, and weekends at 55 to 80 %, each at a random phase. */
function cycles(noise: Noise) {
  const [peakAt, weekend] = [noise.uniform(), noise.between(0.55, 0.8)];
  const firstDay = 700 + Math.floor(noise.between(0, 7));
  return (day: number) =>
    (0.7 + 0.3 * Math.cos(2 * Math.PI * (day - peakAt))) *
    (Math.floor(day - peakAt + 0.5 + firstDay) % 7 < 2 ? weekend : 1);
}

function cyclic(noise: Noise, trend = growing(noise)) {
  const cycle = cycles(noise);
  return (day: number) => trend(day) * cycle(day);
}

function stepped(noise: Noise, trend: (day: number) => number) {
  const [at, size] = [noise.between(-28, -6), noise.between(0.2, 0.35)];
  return cyclic(noise, (day) => trend(day) - (day < at ? size : 0));
}

function spike(noise: Noise) {
  const [at, days, size] = [noise.between(-12, -1), noise.between(0.3, 1), noise.between(2, 3)];
  return (day: number) => (within(day, at, days) ? size : 1);
}

const mark = (day: number, kind: Mark['kind'], summary: string): Mark => ({
  at: END + day * DAY_MS,
  kind,
  summary,
});

export const SHAPES: Record<string, (noise: Noise) => Shape> = {
  'Steady growth': (noise) => ({ course: growing(noise) }),
  'Daily and weekly cycles': (noise) => ({ course: cyclic(noise) }),
  'A step': (noise) => ({ course: stepped(noise, growing(noise)) }),
  'A spike': (noise) => ({ course: cyclic(noise), once: spike(noise) }),
  Gaps(noise) {
    const gaps = [0.5, 0.5, 0.7, 2, 4].map((days) => [noise.between(-33, -days), days] as const);
    const once = (day: number) => (gaps.some((gap) => within(day, ...gap)) ? null : 1);
    return { course: cyclic(noise), once };
  },
  'Restarts and a reassignment'(noise) {
    const moveAt = noise.between(-8, -5);
    const restarts = [-20, -13, -12, -2].map((day) => day + noise.uniform());
    return {
      course: cyclic(noise),
      once: (day) =>
        within(day, moveAt, 1.9) || restarts.some((at) => within(day, at, 0.02)) ? 1.8 : 1,
      marks: [
        ...restarts.map((at) => mark(at, 'broker-restarted', 'Broker 1 restarted.')),
        mark(moveAt, 'reassignment', 'A reassignment of orders began.'),
        mark(moveAt + 1.9, 'reassignment', 'A reassignment of orders ended.'),
      ].sort((a, b) => a.at - b.at),
    };
  },
  'Compound growth'(noise) {
    const perDay = noise.between(0.006, 0.015);
    return { course: cyclic(noise, (day) => Math.exp(perDay * day)) };
  },
  'A disk that grows after a plateau'(noise) {
    const [trend, from] = [growing(noise), noise.between(-20, -10)];
    return { course: (day) => trend(Math.max(day, from)), retentionDays: 7 };
  },
  Flat: () => ({ course: () => 1, neverReaches: true }),
  'Flat, with cycles and a spike': (noise) => ({
    course: cyclic(noise, () => 1),
    once: spike(noise),
    neverReaches: true,
  }),
  'Flat, with a step': (noise) => ({ course: stepped(noise, () => 1), neverReaches: true }),
  'A disk on its plateau'(noise) {
    const [trend, until] = [growing(noise), noise.between(-20, -6)];
    return { course: (day) => trend(Math.min(day, until)), retentionDays: 30, neverReaches: true };
  },
  'A disk still filling to its retention'(noise) {
    const from = noise.between(-12, -7);
    const course = (day: number) => 1 + 0.02 * Math.min(Math.max(day, from), from + 14);
    return { course, retentionDays: 14, neverReaches: true };
  },
};

export interface History {
  hourly: Hourly;
  marks: Mark[];
  options: ForecastOptions & { limit: number };
  /** When the course, without its noise, first reaches the limit. */
  trueDays: number | null;
}

const hoursOf = (from: number, days: number) =>
  Array.from({ length: days * 24 }, (_, hour) => from + (hour + 0.5) / 24);

/** Traffic scatters by 2 % from day to day and 3 % from hour to hour; a disk by a quarter of that. */
export function seededHistory(name: string, seed: number): History {
  const noise = createNoise(`${name} ${seed}`);
  const shape = SHAPES[name]?.(noise);
  if (!shape) throw new Error(`There is no shape named ${name}.`);
  const { course, once = () => 1, marks = [], retentionDays, neverReaches } = shape;

  const scatter = retentionDays ? 0.25 : 1;
  const ofDay = Array.from({ length: HISTORY_DAYS }, () => noise.factor(0.02 * scatter));
  const past = hoursOf(-HISTORY_DAYS, HISTORY_DAYS);
  const values = past.map((day, hour) => {
    const factor = once(day);
    const chance = (ofDay[Math.floor(hour / 24)] ?? 1) * noise.factor(0.03 * scatter);
    return factor === null ? null : course(day) * factor * chance;
  });

  const future = hoursOf(0, TRUE_DAYS + 1);
  const limit = neverReaches ? 1.3 : Math.max(...future.map(course));
  const stock = retentionDays
    ? { latest: values.at(-1) ?? 0, retention: { days: retentionDays, inflowGrowth: 0 } }
    : undefined;
  return {
    hourly: { times: past.map((_, hour) => END + (hour - past.length) * HOUR_MS), values },
    marks,
    options: { end: END, limit, stock },
    trueDays: future.find((day) => course(day) >= limit) ?? null,
  };
}

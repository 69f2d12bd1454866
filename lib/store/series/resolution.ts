import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { ALL_TIERS, ceilTo, coarser, DAYS, HOURS, POLLS, TIERS, type Tier } from './tiers';

export interface ChartOptions {
  /** At most this many buckets. */
  points?: number;
  /** Buckets of this length, however many that makes, unless the samples are coarser. */
  stepMs?: number;
  /** The polls are there although they are past their retention, as just after a backfill. */
  hasPolls?: boolean;
}

/** A chart has a line for each broker, and many lines are read more easily with fewer points. */
const defaultPoints = (sources: number) => (sources > 12 ? 120 : 360);
const MOST_POINTS = 10_000;
/** What keeps a chart of a large cluster quick: past this many frames, it reads the next tier. */
const MOST_FRAMES = 12_000;
const MOST_HOURLY_FRAMES = 30_000;

const STEPS_MS = [
  ...[1, 2, 5, 10, 15, 20, 30].map((count) => count * SECOND_MS),
  ...[1, 2, 5, 10, 15, 20, 30].map((count) => count * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR_MS),
];

/** The bucket length of a chart, and the coarsest tier that fits into it. */
export function chooseResolution(
  range: TimeRange,
  options: ChartOptions,
  samples: { intervalMs: number; sources: number; horizons: number[] },
): { stepMs: number; tier: Tier } {
  const spanMs = range.to - range.from;
  const wantedMs =
    options.stepMs ?? spanMs / Math.max(1, options.points ?? defaultPoints(samples.sources));
  const leastMs = Math.max(wantedMs, spanMs / MOST_POINTS, samples.intervalMs);
  const stepMs = STEPS_MS.find((step) => step >= leastMs) ?? ceilTo(leastMs, DAY_MS);

  const isTooCostly = (tier: Tier) =>
    options.stepMs === undefined &&
    (spanMs / Math.max(TIERS[tier].periodMs, samples.intervalMs)) * samples.sources >
      (tier === HOURS ? MOST_HOURLY_FRAMES : MOST_FRAMES);
  const hasExpired = (tier: Tier) => tier < HOURS && range.from < (samples.horizons[tier] ?? 0);

  let tier = ALL_TIERS.findLast((each) => TIERS[each].periodMs <= stepMs) ?? POLLS;
  while (tier < DAYS && (hasExpired(tier) || isTooCostly(tier))) tier = coarser(tier);
  return { stepMs: Math.max(stepMs, TIERS[tier].periodMs), tier };
}

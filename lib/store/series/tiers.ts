import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';

export type Tier = 0 | 1 | 2 | 3;

/** Each tier's period divides the next one's, and the span of a table partition of the tier below. */
export const TIERS = [
  { name: 'polls', periodMs: 1, partitionMs: 6 * HOUR_MS, retention: 'pollsMs' },
  { name: 'five_minutes', periodMs: 5 * MINUTE_MS, partitionMs: DAY_MS, retention: 'fiveMinuteMs' },
  { name: 'hours', periodMs: HOUR_MS, partitionMs: 7 * DAY_MS, retention: 'hourlyMs' },
  { name: 'days', periodMs: DAY_MS, partitionMs: 28 * DAY_MS, retention: 'hourlyMs' },
] as const;

export const ALL_TIERS: readonly Tier[] = [0, 1, 2, 3];
export const [POLLS, FIVE_MINUTES, HOURS, DAYS] = [0, 1, 2, 3] as const;

export const finer = (tier: Tier) => (tier - 1) as Tier;
export const coarser = (tier: Tier) => (tier + 1) as Tier;

export const floorTo = (time: number, stepMs: number): number => Math.floor(time / stepMs) * stepMs;
export const ceilTo = (time: number, stepMs: number): number => Math.ceil(time / stepMs) * stepMs;

/** When the table partition that holds this time ends. */
export const partitionEnd = (tier: Tier, at: number): number =>
  floorTo(at, TIERS[tier].partitionMs) + TIERS[tier].partitionMs;

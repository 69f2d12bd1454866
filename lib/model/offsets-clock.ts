import { MINUTE_MS, type TimeRange } from './time-range';

const POLLS_PER_ROUND = 6;
/** One round may be lost, and the next be slow, before what was read counts as out of date. */
const ROUNDS_UNTIL_STALE = 2.5;
const MOST_POINTS = 360;

/** Twice the default commit interval: a consumer that keeps up still commits behind. */
export const KEEPING_UP_SECONDS = 10;

/** The time between rounds of offsets and groups. Polls that slow down do not stretch it. */
export const offsetsRoundMs = (intervalMs: number): number =>
  Math.max(intervalMs, Math.min(POLLS_PER_ROUND * intervalMs, MINUTE_MS));

/** For how long a round speaks for the present. */
export const offsetsFreshMs = (intervalMs: number): number =>
  ROUNDS_UNTIL_STALE * offsetsRoundMs(intervalMs);

/** For a chart of what is read once a round: a step without a round would be drawn as a gap. */
export const pointsForRounds = ({ from, to }: TimeRange, intervalMs: number | null): number =>
  Math.min(MOST_POINTS, Math.floor((to - from) / offsetsRoundMs(intervalMs ?? 1)));

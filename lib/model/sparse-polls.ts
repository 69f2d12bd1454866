import { SECOND_MS } from './time-range';

/** A threshold that counts polls means polls this far apart, or closer. */
export const USUAL_INTERVAL_MS = 10 * SECOND_MS;

/** Such as the scrapes of a Prometheus, between which trouble can come and go. */
export const isSparse = (intervalMs: number): boolean => intervalMs > USUAL_INTERVAL_MS;

/** How many usual polls one poll stands for. */
export const usualPollsIn = (intervalMs: number): number =>
  Math.max(1, intervalMs / USUAL_INTERVAL_MS);

/** What one poll adds to a count of `needed`. However long it is, it takes a second one to reach that. */
export const pollWeight = (intervalMs: number, needed: number): number =>
  Math.max(1, Math.min(usualPollsIn(intervalMs), needed / 2));

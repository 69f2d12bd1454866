import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { momentsOf, toWall, zoneOffsetMs } from '@/lib/model/time-zone';

export { zoneOffsetMs };

// Names of our own, as the server's and the browser's may differ.
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

/** The moment at which the zone's clocks show `wall`, itself written as if it were UTC. */
export const fromWallClock = (wall: number, zone: string): number => momentsOf(wall, zone)[0];

export const formatTimestamp = (at: number, zone: string): string =>
  new Date(toWall(at, zone)).toISOString().slice(0, 19).replace('T', ' ');
export const formatDate = (at: number, zone: string) => formatTimestamp(at, zone).slice(0, 10);
export const formatClock = (at: number, zone: string) => formatTimestamp(at, zone).slice(11);

export function formatDay(at: number, zone: string): string {
  const wall = new Date(toWall(at, zone));
  return `${wall.getUTCDate()} ${MONTHS[wall.getUTCMonth()]}`;
}

export const formatMoment = (at: number, zone: string): string =>
  `${formatDay(at, zone)} ${formatClock(at, zone)}`;

export function formatSpan({ from, to }: TimeRange, zone: string): string {
  const sameDay = formatDate(from, zone) === formatDate(to, zone);
  return `${formatMoment(from, zone)} – ${(sameDay ? formatClock : formatMoment)(to, zone)}`;
}

/** `UTC`, or such as `UTC+05:30`. */
export function formatZone(at: number, zone: string): string {
  const offsetMs = zoneOffsetMs(at, zone);
  if (offsetMs === 0) return 'UTC';
  return `UTC${offsetMs > 0 ? '+' : '−'}${formatClock(Math.abs(offsetMs), 'UTC').slice(0, 5)}`;
}

const TICK_STEPS_MS = [
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR_MS),
  ...[1, 2, 7, 14, 28, 91].map((count) => count * DAY_MS),
];

/** Ticks on round times of the zone's clock. Midnight is labelled with its date. */
export function timeTicks({ from, to }: TimeRange, zone: string, most: number) {
  const step = TICK_STEPS_MS.find((size) => (to - from) / size <= most) ?? 182 * DAY_MS;
  const first = Math.ceil(toWall(from, zone) / step) * step;
  const ticks = new Map<number, string>();
  for (let wall = first; fromWallClock(wall, zone) <= to; wall += step) {
    const at = fromWallClock(wall, zone);
    const clock = formatClock(at, zone).slice(0, step < MINUTE_MS ? 8 : 5);
    ticks.set(at, wall % DAY_MS === 0 ? formatDay(at, zone) : clock);
  }
  return ticks;
}

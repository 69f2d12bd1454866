import { DateTime } from 'luxon';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';

// In this locale Luxon uses month names of its own, which the server and the browser agree on.
const local = (at: number, zone: string) => DateTime.fromMillis(at, { zone, locale: 'en-US' });

/** How far the zone's clocks are ahead of UTC at that moment. */
export const zoneOffsetMs = (at: number, zone: string): number =>
  local(at, zone).offset * MINUTE_MS;

/** The moment at which the zone's clocks show `wall`, itself written as if it were UTC. */
export const fromWallClock = (wall: number, zone: string): number =>
  local(wall, 'UTC').setZone(zone, { keepLocalTime: true }).toMillis();

const formatAs = (pattern: string) => (at: number, zone: string) =>
  local(at, zone).toFormat(pattern);

export const formatDate = formatAs('yyyy-MM-dd');
export const formatTimestamp = formatAs('yyyy-MM-dd HH:mm:ss');
export const formatClock = formatAs('HH:mm:ss');
export const formatDay = formatAs('d LLL');
export const formatMoment = formatAs('d LLL HH:mm:ss');

export function formatSpan({ from, to }: TimeRange, zone: string): string {
  const sameDay = formatDate(from, zone) === formatDate(to, zone);
  return `${formatMoment(from, zone)} – ${(sameDay ? formatClock : formatMoment)(to, zone)}`;
}

/** `UTC`, or such as `UTC+05:30`. */
export const formatZone = (at: number, zone: string): string =>
  `UTC${local(at, zone).toFormat('ZZ').replace('+00:00', '').replace('-', '−')}`;

const TICK_STEPS_MS = [
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR_MS),
  ...[1, 2, 7, 14, 28, 91].map((count) => count * DAY_MS),
];

/** Ticks on round times of the zone's clock. Midnight is labelled with its date. */
export function timeTicks({ from, to }: TimeRange, zone: string, most: number) {
  const step = TICK_STEPS_MS.find((size) => (to - from) / size <= most) ?? 182 * DAY_MS;
  const first = Math.ceil((from + zoneOffsetMs(from, zone)) / step) * step;
  const ticks = new Map<number, string>();
  for (let wall = first; fromWallClock(wall, zone) <= to; wall += step) {
    const at = fromWallClock(wall, zone);
    const clock = formatClock(at, zone).slice(0, step < MINUTE_MS ? 8 : 5);
    ticks.set(at, wall % DAY_MS === 0 ? formatDay(at, zone) : clock);
  }
  return ticks;
}

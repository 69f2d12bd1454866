import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const offsetFormats = new Map<string, Intl.DateTimeFormat>();

/** How far the zone's clocks are ahead of UTC at that moment. Throws for an unknown zone. */
export function zoneOffsetMs(at: number, timeZone: string): number {
  const format =
    offsetFormats.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  offsetFormats.set(timeZone, format);
  const [, sign = '+', hours = 0, minutes = 0] =
    /GMT([+-])(\d\d):(\d\d)/.exec(format.format(at)) ?? [];
  return Number(`${sign}1`) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
}

/** The moment at which the zone's clocks show `wall`, itself written as if it were UTC. */
export const fromWallClock = (wall: number, zone: string): number =>
  wall - zoneOffsetMs(wall - zoneOffsetMs(wall, zone), zone);

/** `2030-01-31 08:00:00`. Not left to Intl, whose wording differs between server and browser. */
export const formatTimestamp = (at: number, zone: string): string =>
  new Date(at + zoneOffsetMs(at, zone)).toISOString().slice(0, 19).replace('T', ' ');

export const formatClock = (at: number, zone: string): string =>
  formatTimestamp(at, zone).slice(11);

export function formatDay(at: number, zone: string): string {
  const [, month, day] = formatTimestamp(at, zone).split(/[- ]/).map(Number);
  return `${day} ${MONTHS[Number(month) - 1]}`;
}

export const formatMoment = (at: number, zone: string): string =>
  `${formatDay(at, zone)} ${formatClock(at, zone)}`;

export function formatSpan({ from, to }: TimeRange, zone: string): string {
  const sameDay = to - from < DAY_MS && formatDay(from, zone) === formatDay(to, zone);
  return `${formatMoment(from, zone)} – ${(sameDay ? formatClock : formatMoment)(to, zone)}`;
}

/** `UTC`, or such as `UTC+05:30`. */
export function formatZone(at: number, zone: string): string {
  const offset = zoneOffsetMs(at, zone);
  const size = new Date(Math.abs(offset)).toISOString().slice(11, 16);
  return offset === 0 ? 'UTC' : `UTC${offset > 0 ? '+' : '−'}${size}`;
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
  const first = Math.ceil((from + zoneOffsetMs(from, zone)) / step) * step;
  const ticks = new Map<number, string>();
  for (let wall = first; fromWallClock(wall, zone) <= to; wall += step) {
    const at = fromWallClock(wall, zone);
    const clock = formatClock(at, zone).slice(0, step < MINUTE_MS ? 8 : 5);
    ticks.set(at, wall % DAY_MS === 0 ? formatDay(at, zone) : clock);
  }
  return ticks;
}

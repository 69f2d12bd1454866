// The little that pages need of time zones, which would otherwise cost each of them a date library.
// A "wall" time is what a zone's clocks show, written as if it were UTC.
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from './time-range';

const OFFSET = /^(?:UTC|GMT)(?:([-+−])(\d\d?)(?::?(\d\d))?(?::(\d\d))?)?$/;

const formats = new Map<string, Intl.DateTimeFormat>();

/** Such as `GMT+05:30`; empty for a zone that does not exist. */
function offsetName(at: number, timeZone: string): string {
  // Case does not matter to a zone, and only those that exist are kept, so the map stays small.
  const key = timeZone.toLowerCase();
  try {
    const format =
      formats.get(key) ??
      new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    formats.set(key, format);
    return format.formatToParts(at).find(({ type }) => type === 'timeZoneName')?.value ?? '';
  } catch {
    return '';
  }
}

/** How far the clocks of a zone, or of such as `UTC+5:30`, are ahead of UTC. NaN if there is no such zone. */
export function zoneOffsetMs(at: number, zone: string): number {
  const match = OFFSET.exec(zone) ?? OFFSET.exec(offsetName(at, zone));
  if (!match) return NaN;
  const [, sign = '+', hours = 0, minutes = 0, seconds = 0] = match;
  const ms = Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS + Number(seconds) * SECOND_MS;
  return sign === '+' ? ms : -ms;
}

export const toWall = (at: number, zone: string): number => at + zoneOffsetMs(at, zone);

/** When the clocks show `wall`: twice as they go back. A time that they skip is read by the old clock. */
export function momentsOf(wall: number, zone: string): [number, ...number[]] {
  const byClockOf = (at: number) => wall - zoneOffsetMs(at, zone);
  const [before, after] = [byClockOf(wall - DAY_MS), byClockOf(wall + DAY_MS)];
  if (before === after || toWall(after, zone) !== wall) return [before];
  return toWall(before, zone) === wall ? [before, after] : [after];
}

import { InputError } from '@/lib/model/input-error';
import { DAY_MS, MINUTE_MS, parseTimeRange, type TimeRange } from '@/lib/model/time-range';
import { formatDate, fromWallClock } from './clock';

export const RANGE_PRESETS = [
  { from: 'now-5m', label: 'Last 5 minutes' },
  { from: 'now-15m', label: 'Last 15 minutes' },
  { from: 'now-1h', label: 'Last hour' },
  { from: 'now-6h', label: 'Last 6 hours' },
  { from: 'now-24h', label: 'Last 24 hours' },
  { from: 'now-2d', label: 'Last 2 days' },
  { from: 'now-7d', label: 'Last 7 days' },
  { from: 'now-30d', label: 'Last 30 days' },
];

const AROUND_MS = 15 * MINUTE_MS;
const CLOCK_TIME =
  /^(today|yesterday|last night)?\s*(?:at\s+)?(\d\d?)[:.](\d\d)(:\d\d)?\s*([ap]m)?$/i;
const WITHOUT_ZONE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?$/i;

export const isRelative = (text: string): boolean => /^\s*now/i.test(text);

/** Whether the range ends at the present, or moves along with it. */
export const isLive = (to: string | null | undefined): boolean => !to?.trim() || isRelative(to);

/** For the toolbar, which must stand while the page explains a bad range. */
export function rangeOrNull(...input: Parameters<typeof parseTimeRange>): TimeRange | null {
  try {
    return parseTimeRange(...input);
  } catch {
    return null;
  }
}

function parseInstant(text: string, now: number): number {
  try {
    return parseTimeRange({ to: text || '?' }, now).to;
  } catch {
    throw new InputError(
      'invalid-time',
      `“${text.slice(0, 40)}” is not a time. Try 03:10, yesterday 14:00, 2030-01-31 08:00 or now-2h.`,
    );
  }
}

/** A time as someone types it, on the zone's clock. A time of day alone is its latest occurrence. */
export function parseTypedTime(typed: string, now: number, zone: string): number {
  const text = typed.trim();
  const [, day = '', hours, minutes, seconds = '', half] =
    CLOCK_TIME.exec(text.toLowerCase()) ?? [];
  if (hours === undefined || Number(hours) > 23 || Number(minutes) > 59) {
    const time = parseInstant(text, now);
    return WITHOUT_ZONE.test(text) ? fromWallClock(time, zone) : time;
  }
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  const date = formatDate(now, zone);
  const wall = parseInstant(`${date} ${String(hour).padStart(2, '0')}:${minutes}${seconds}`, now);
  const today = fromWallClock(wall, zone);
  const isYesterday = day === 'yesterday' || (day !== 'today' && today > now);
  return isYesterday ? fromWallClock(wall - DAY_MS, zone) : today;
}

export const absoluteParams = ({ from, to }: TimeRange) => {
  const iso = (at: number) => new Date(at).toISOString().replace('.000', '');
  return { from: iso(from), to: iso(to) };
};

export function rangeAround(typed: string, now: number, zone: string) {
  const moment = parseTypedTime(typed, now, zone);
  return absoluteParams({
    from: moment - AROUND_MS,
    to: Math.min(moment + AROUND_MS, Math.max(now, moment)),
  });
}

/** Relative ends stay as typed; the others become UTC, so that the URL means the same anywhere. */
export function typedRange(typed: { from: string; to: string }, now: number, zone: string) {
  const exact = absoluteParams({
    from: parseTypedTime(typed.from, now, zone),
    to: parseTypedTime(typed.to, now, zone),
  });
  parseTimeRange(exact, now);
  return {
    from: isRelative(typed.from) ? typed.from.trim() : exact.from,
    to: isRelative(typed.to) ? typed.to.trim() : exact.to,
  };
}

/** Twice as long about the same middle, but never reaching into the future. */
export function zoomedOut({ from, to }: TimeRange, now: number): TimeRange {
  const span = Math.max(to - from, MINUTE_MS / 2);
  const end = Math.min(to + span / 2, Math.max(now, to));
  return { from: Math.round(end - 2 * span), to: Math.round(end) };
}

import { range as upTo } from 'es-toolkit';
import { InputError } from './input-error';
import {
  DAY_MS,
  DEFAULT_SPAN_MS,
  HOUR_MS,
  MAX_SPAN_MS,
  MINUTE_MS,
  parseDurationMs,
  SECOND_MS,
  type TimeRange,
} from './time-range';
import { momentsOf, toWall } from './time-zone';

/** 1973: a smaller number is far more likely to be epoch seconds, or a year. */
const EARLIEST_EPOCH_MS = 1e11;
const LATEST_MS = Date.UTC(9999, 0);
/** The furthest that a date without a year may lie back: 29 February. */
const YEARS_BACK = 8;

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

// An unescaped `+` in a URL arrives as a space, so a space may stand for it.
const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:z|([-+ ])(\d\d(?::?\d\d)?))?$/;
// No offset is over 14 hours, so the year that `date` prints after “UTC” is not taken for one.
const OFFSET = /(?<![a-z/])(?:utc|gmt|z)(?: ?([-+ ])(0?\d|1[0-4])(?::?([0-5]\d))?$|\b)/;
/** As `date -R` and git print it. */
const BARE_OFFSET = / ([-+])(0\d|1[0-4])([0-5]\d)$/;
const ZONE_NAME = /[a-z_]+\/[\w/+-]+/;
const CLOCK =
  /\b(\d\d?)(?=[:.]\d\d| ?[ap]\.?m\b)(?:[:.](\d\d)(?::(\d\d)(\.\d+)?)?)?(?: ?([ap])\.?m\b)?/;
const NUMERIC_DATE = /\b(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)t?/;
const MONTH = `(?<month>(?:${MONTHS.map((name) => name.slice(0, 3)).join('|')})[a-z]*)`;
const DAY_MONTH = new RegExp(`\\b(?<day>\\d\\d?) ${MONTH}(?:,? +(?<year>\\d{4}))?\\b`);
const MONTH_DAY = new RegExp(`\\b${MONTH} (?<day>\\d\\d?)(?:,? +(?<year>\\d{4}))?\\b`);
const NAMED_DAY = /\b(today|yesterday|last night|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b/;
const FILLER = /^(?:[\s,.()]|\bat\b|\bon\b)*$/;

/** From 1, or 0 for none. */
const placeIn = (names: string[], start: string) =>
  names.findIndex((name) => name.startsWith(start)) + 1;

/** In milliseconds since midnight; NaN for a time that no clock shows. */
function clockOf([, hours, minutes = '0', seconds = '0', fraction, half]: string[], day?: string) {
  let hour = Number(hours);
  if (hour > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return NaN;
  if (half) hour = (hour % 12) + (half === 'p' ? 12 : 0);
  else if (day === 'last night' && hour >= 7 && hour < 12) hour += 12;
  const ms = Number(seconds) * SECOND_MS + Math.floor(Number(fraction ?? 0) * SECOND_MS);
  return hour * HOUR_MS + Number(minutes) * MINUTE_MS + ms;
}

/** As a wall time; NaN for a date that no calendar has. */
function midnightOf(year: number, month: number, day: number): number {
  const date = new Date(new Date(0).setUTCFullYear(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : NaN;
}

/** The days that a time without a date may be on, newest first. */
function recentDays(today: number, day: string | undefined, clockMs: number): number[] {
  const week = upTo(8).map((days) => today - days * DAY_MS);
  if (day === undefined) return week;
  if (day === 'today') return [today];
  if (day === 'yesterday') return week.slice(1);
  if (day === 'last night') return week.slice(clockMs < 12 * HOUR_MS ? 0 : 1);
  return week.filter((each) => (new Date(each).getUTCDay() || 7) === placeIn(WEEKDAYS, day));
}

/** Takes a date, a time of day and a zone out of the text, in any order. Nothing else may be left. */
function writtenTime(text: string, now: number, defaultZone: string, onDayOf?: number) {
  let rest = text.replace(/\bnoon\b/, '12pm').replace(/\bmidnight\b/, '12am');
  function take(pattern: RegExp) {
    const match = pattern.exec(rest);
    rest = rest.replace(pattern, ' ').trim();
    return match;
  }
  const [zoneName, offset] = [take(ZONE_NAME)?.[0], take(OFFSET) ?? take(BARE_OFFSET)];
  const numericDate = take(NUMERIC_DATE);
  const typedClock = take(CLOCK);
  const date = (numericDate ?? take(DAY_MONTH) ?? take(MONTH_DAY))?.groups;
  const day = take(NAMED_DAY)?.[0];
  const clockMs = typedClock ? clockOf(typedClock, day) : date ? 0 : NaN;
  if (Number.isNaN(clockMs) || !FILLER.test(rest)) return null;

  const [, sign, hours = '0', minutes = '00'] = offset ?? [];
  const zone = offset
    ? `UTC${sign === '-' ? '-' : '+'}${hours}:${minutes}`
    : (zoneName ?? defaultZone);
  const today = Math.floor(toWall(onDayOf ?? now, zone) / DAY_MS) * DAY_MS;
  const thisYear = new Date(today).getUTCFullYear();
  const days = date
    ? (date.year ? [Number(date.year)] : upTo(YEARS_BACK + 1).map((n) => thisYear - n)).map(
        (year) =>
          midnightOf(
            year,
            Number(date.month) || placeIn(MONTHS, date.month ?? ''),
            Number(date.day),
          ),
      )
    : recentDays(today, day ?? (onDayOf === undefined ? undefined : 'today'), clockMs);
  const moments = days
    .flatMap((midnight) => momentsOf(midnight + clockMs, zone))
    .filter(Number.isFinite)
    .sort((a, b) => b - a);
  return moments.find((moment) => moment <= now) ?? moments.at(-1) ?? null;
}

function readTime(text: string, now: number, zone: string, onDayOf?: number): number | null {
  if (/^\d+$/.test(text)) return Number(text);
  if (text === 'now') return now;
  if (/^now ?-/.test(text)) {
    const agoMs = parseDurationMs(text.slice(text.indexOf('-') + 1));
    return agoMs === null ? null : now - agoMs;
  }
  const [, date, clock = '', sign, offset] = ISO_8601.exec(text) ?? [];
  if (!date) return writtenTime(text, now, zone, onDayOf);
  const ownZone = sign ? `UTC${sign === '-' ? '-' : '+'}${offset}` : text.endsWith('z') && 'UTC';
  const wall = Date.parse(`${date}T${clock.replace(',', '.')}Z`);
  // `Date` takes the 30th of February for a day in March.
  const [year = NaN, month = NaN, day = NaN] = date.split('-').map(Number);
  if (Number.isNaN(wall + midnightOf(year, month, day))) return null;
  const [time] = momentsOf(wall, ownZone || zone);
  return Number.isNaN(time) ? null : time;
}

interface TimeOptions {
  /** Of a time that names none. */
  zone?: string;
  /** The parameter, for the message that refuses it. */
  name?: string;
  /** Puts a time without a date on the day of this moment. */
  onDayOf?: number;
}

/**
 * A time as people type it or Brakelight prints it. What leaves out the date or the year is the
 * latest such moment that is not in the future.
 */
export function parseTime(
  typed: string,
  now: number,
  { zone = 'UTC', name, onDayOf }: TimeOptions = {},
): number {
  const shown = typed.trim().slice(0, 40);
  const refuse = (why: string) =>
    new InputError(
      'invalid-time',
      `${name ? `${name}=${JSON.stringify(shown)}` : `“${shown}”`} ${why}`,
    );
  const spaced = typed.trim().replace(/\s+/g, ' ').replaceAll('−', '-');
  // In a duration, `M` might mean months, so it must not become minutes.
  const text = /^now/i.test(spaced) ? `now${spaced.slice(3)}` : spaced.toLowerCase();
  const time = readTime(text, now, zone, onDayOf);
  if (time === null) {
    throw refuse(
      'is not a time. Try 3am, 03:10 UTC, yesterday 14:00, 31 Jan 08:00, 2030-01-31T08:00:00Z, now-15m (s, m, h, d or w) or epoch milliseconds.',
    );
  }
  if (/^\d+$/.test(text) && time > 0 && time < EARLIEST_EPOCH_MS) {
    throw refuse(
      time < 24
        ? `is not a time. For a time of day, write ${time}:00.`
        : 'is too small for epoch milliseconds. If it is in seconds, add three zeros.',
    );
  }
  if (time < 0 || time > LATEST_MS) throw refuse('is outside the years 1970 to 9998.');
  return time;
}

/** `to` defaults to now, and `from` to 15 minutes before `to`, unless another span is given. */
export function parseTimeRange(
  input: { from?: string | null; to?: string | null },
  now: number,
  zone = 'UTC',
  defaultSpanMs = DEFAULT_SPAN_MS,
): TimeRange {
  function read(name: 'from' | 'to', onDayOf?: number) {
    const text = input[name]?.trim();
    return text ? parseTime(text, now, { zone, name, onDayOf }) : undefined;
  }
  const to = read('to') ?? now;
  const from = read('from') ?? Math.max(0, to - defaultSpanMs);
  if (from > to) {
    // At 03:30, "3am to 4am" is today's, and "14:10 to 28 Dec 14:20" begins on the 28th.
    const sameDay = [
      { from, to: Math.min(read('to', from) ?? to, now) },
      { from: read('from', to) ?? from, to },
    ].find((range) => range.from <= range.to);
    if (sameDay) return sameDay;
    const [start, end] = [from, to].map((time) => new Date(time).toISOString());
    throw new InputError('invalid-range', `from (${start}) is after to (${end}).`);
  }
  if (to - from > MAX_SPAN_MS) {
    throw new InputError(
      'range-too-long',
      `The range spans ${Math.ceil((to - from) / DAY_MS)} days; the most is ${MAX_SPAN_MS / DAY_MS}.`,
    );
  }
  return { from, to };
}

/** A quarter of an hour on either side, but not beyond the present. */
export const rangeAround = (moment: number, now: number): TimeRange => ({
  from: Math.max(0, moment - DEFAULT_SPAN_MS),
  to: Math.min(moment + DEFAULT_SPAN_MS, Math.max(now, moment)),
});

/** `at` asks about one moment in the range, which by default lies around it. */
export function parseRangeAndMoment(
  input: { from?: string; to?: string; at?: string },
  now: number,
): { range: TimeRange; moment?: number } {
  if (!input.at?.trim()) return { range: parseTimeRange(input, now) };
  const moment = parseTime(input.at, now, { name: 'at' });
  const range = input.from || input.to ? parseTimeRange(input, now) : rangeAround(moment, now);
  if (moment < range.from || moment > range.to) {
    const [at, from, to] = [moment, range.from, range.to].map((time) =>
      new Date(time).toISOString(),
    );
    throw new InputError(
      'invalid-range',
      `at (${at}) is not between from (${from}) and to (${to}).`,
    );
  }
  return { range, moment };
}

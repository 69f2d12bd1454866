import { InputError } from './input-error';

/** Epoch milliseconds, both ends included. */
export interface TimeRange {
  from: number;
  to: number;
}

export const SECOND_MS = 1_000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const DEFAULT_SPAN_MS = 15 * MINUTE_MS;
/** A little over the longest default retention. */
export const MAX_SPAN_MS = 400 * DAY_MS;

/** 1973: a smaller number is far more likely to be epoch seconds, or a year. */
const EARLIEST_EPOCH_MS = 1e11;
const LATEST_MS = Date.UTC(9999, 0);
const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: SECOND_MS,
  m: MINUTE_MS,
  h: HOUR_MS,
  d: DAY_MS,
  w: 7 * DAY_MS,
};
// An unescaped `+` in a URL arrives as a space, so a space may stand for it.
const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?\s?(?:Z|([-+ ])(\d\d):?(\d\d)?)?)?$/i;

/** Reads `500ms`, `10s`, `1.5h` or `1h30m`; null for anything else. */
export function parseDurationMs(text: string): number | null {
  const part = /\s*(\d+(?:\.\d+)?)\s*(ms|s|m|h|d|w)\s*/gy;
  const parts = [...text.matchAll(part)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join('') !== text) return null;
  return Math.round(
    parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? NaN), 0),
  );
}

function isoTime(text: string): number | null {
  const match = ISO_8601.exec(text);
  if (!match) return null;
  const [, date = '', minutes = '00:00', seconds = ':00', sign, zoneHours, zoneMinutes] = match;
  // Date.parse would turn 30 February into 2 March.
  const midnight = new Date(`${date}T00:00Z`);
  if (Number.isNaN(midnight.getTime()) || !midnight.toISOString().startsWith(date)) return null;
  const zone = sign ? `${sign === '-' ? '-' : '+'}${zoneHours}:${zoneMinutes ?? '00'}` : 'Z';
  const time = Date.parse(`${date}T${minutes}${seconds.replace(',', '.')}${zone}`);
  return Number.isNaN(time) ? null : time;
}

function relativeTime(text: string, now: number): number | null {
  if (text.toLowerCase() === 'now') return now;
  const agoMs = /^now\s*-/i.test(text) ? parseDurationMs(text.slice(text.indexOf('-') + 1)) : null;
  return agoMs === null ? null : now - agoMs;
}

function parseTime(name: string, text: string, now: number): number {
  const refuse = (why: string) =>
    new InputError('invalid-time', `${name}=${JSON.stringify(text.slice(0, 40))} ${why}`);
  const isNumber = /^\d+$/.test(text);
  const time = isNumber ? Number(text) : (relativeTime(text, now) ?? isoTime(text));
  if (time === null) {
    throw refuse(
      'is not a time. Use now, now-15m (s, m, h, d or w), epoch milliseconds or ISO 8601, such as 2030-01-31T08:00:00Z.',
    );
  }
  if (isNumber && time > 0 && time < EARLIEST_EPOCH_MS) {
    throw refuse('is too small for epoch milliseconds. If it is in seconds, add three zeros.');
  }
  if (time < 0 || time > LATEST_MS) throw refuse('is outside the years 1970 to 9998.');
  return time;
}

/** `to` defaults to now, and `from` to 15 minutes before `to`. A time without a zone is UTC. */
export function parseTimeRange(
  input: { from?: string | null; to?: string | null },
  now: number,
): TimeRange {
  const [fromText, toText] = [input.from?.trim(), input.to?.trim()];
  const to = toText ? parseTime('to', toText, now) : now;
  const from = fromText ? parseTime('from', fromText, now) : Math.max(0, to - DEFAULT_SPAN_MS);
  if (from > to) {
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

import { DateTime, IANAZone } from 'luxon';
import { InputError } from '@/lib/model/input-error';
import { DAY_MS, type TimeRange } from '@/lib/model/time-range';

export const WEEK_MS = 7 * DAY_MS;
/** With less history, a weekly peak may be missing. */
export const NEARLY_A_WEEK_MS = 6 * DAY_MS;
export const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'] as const;

/** Always 168 hours, so that readers in different zones see the same figures. */
export const weekEndingAt = (to: number): TimeRange => ({ from: Math.max(0, to - WEEK_MS), to });

export function parseZone(text: string): string {
  const zone = text.trim();
  if (IANAZone.isValidZone(zone)) {
    return new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone;
  }
  throw new InputError(
    'invalid-zone',
    `${JSON.stringify(text.slice(0, 40))} is not a time zone. Use a name such as Europe/Berlin, or UTC.`,
  );
}

export const localTime = (at: number, zone: string): DateTime =>
  DateTime.fromMillis(at, { zone, locale: 'en-US' });

export const formatDate = (at: number, zone: string): string =>
  localTime(at, zone).toFormat('d LLL yyyy');

export const formatDayTime = (at: number, zone: string): string =>
  localTime(at, zone).toFormat('ccc d LLL HH:mm');

export const formatWeek = ({ from, to }: TimeRange, zone: string): string =>
  `${formatDayTime(from, zone)} to ${localTime(to, zone).toFormat('ccc d LLL yyyy HH:mm')}, ${zone}`;

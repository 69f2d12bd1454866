import { z } from 'zod';
import { isoTime } from '@/lib/answer/reply-schemas';
import { InputError } from '@/lib/model/input-error';
import { LONGEST_NOTE } from '@/lib/model/note';
import { HOUR_MS } from '@/lib/model/time-range';
import { parseTime } from '@/lib/model/typed-time';
import { formatNumber, formatUtc } from '@/lib/model/units';

export const note = z.object({
  id: z.string(),
  at: isoTime.describe('The moment that it is about.'),
  text: z.string(),
  incidentId: z.string().nullable(),
  by: z.string().nullable().describe('Who wrote it. Null without sign-in.'),
  writtenAt: isoTime,
  teams: z.array(z.string()).describe('Those of the member who wrote it. Empty for an operator’s.'),
});

export const noteRequest = z.strictObject({
  at: z
    .union([z.string().max(60), z.number()], 'Expected ISO 8601 or epoch milliseconds')
    .nullish()
    .describe('ISO 8601, epoch milliseconds or another form of `from`. Now by default.'),
  text: z
    .string('Expected the text of the note')
    .trim()
    .min(1, 'A note cannot be empty')
    .max(LONGEST_NOTE, `A note has at most ${formatNumber(LONGEST_NOTE)} characters`)
    .refine(
      (text) => !/[^\P{Cc}\t\r\n]/u.test(text),
      'A note cannot hold control characters other than tabs and line breaks',
    ),
  incidentId: z
    .string()
    .max(200)
    .nullish()
    .describe('Puts it on this incident’s timeline, whatever its time.'),
});

/** Allows for a script's clock. Anything later is a slip, and would show on no timeline. */
const FURTHEST_AHEAD_MS = HOUR_MS;

/** A script's unset variable gives an empty field, which asks for the default. */
export function askedNote({ at, text, incidentId }: z.output<typeof noteRequest>, now: number) {
  const typed = typeof at === 'number' ? String(Math.round(at)) : at?.trim();
  const moment = parseTime(typed || 'now', now, { name: 'at' });
  if (moment > now + FURTHEST_AHEAD_MS) {
    throw new InputError(
      'invalid-time',
      `at (${formatUtc(moment)}) lies more than an hour ahead. A note is about something that has happened.`,
    );
  }
  return { at: Math.round(moment), text, incidentId: incidentId || null };
}

import { z } from 'zod';
import { isoTime } from '@/lib/answer/reply-schemas';
import { InputError } from '@/lib/model/input-error';
import {
  FURTHEST_START_MS,
  hasStarted,
  LONGEST_SILENCE_MS,
  type Silence,
} from '@/lib/model/silence';
import { parseDurationMs } from '@/lib/model/time-range';
import { parseTime } from '@/lib/model/typed-time';
import { formatDuration } from '@/lib/model/units';

export const silence = z.object({
  id: z.string(),
  incidentId: z.string().nullable().describe('Null for a broker or the whole cluster.'),
  broker: z.int().nullable().describe('Null for an incident or the whole cluster.'),
  startsAt: isoTime,
  since: isoTime.describe('The same as `startsAt`.'),
  until: isoTime,
  inEffect: z.boolean().describe('False until it starts.'),
  by: z.string().nullable().describe('Null without sign-in.'),
  reason: z.string(),
});

export function silenceReply(one: Silence, now: number): z.input<typeof silence> {
  const { id, incident, broker = null, since, startsAt = since, until, by, reason } = one;
  return {
    ...{ id, incidentId: incident?.id ?? null, broker },
    ...{ startsAt, since: startsAt, until, inEffect: hasStarted(one, now), by, reason },
  };
}

const time = z.union([z.string().max(40), z.int()]);

export const silenceRequest = z.strictObject({
  incidentId: z
    .string()
    .max(200)
    .nullish()
    .describe(
      'Silences it, and later incidents with the same cause. Null silences the whole cluster. Give this or `broker`.',
    ),
  broker: z
    .int()
    .nonnegative()
    .nullish()
    .describe('Silences the trouble that is put down to this broker, and lost sight of it.'),
  startsAt: time.nullish().describe('ISO 8601 or epoch milliseconds. Now by default.'),
  duration: z
    .string()
    .max(40)
    .optional()
    .describe('From its start, such as `2h`. Give this or `until`.'),
  until: time.optional().describe('ISO 8601 or epoch milliseconds.'),
  reason: z.string().trim().max(500).default(''),
});
type Asked = z.output<typeof silenceRequest>;

const refuse = (message: string) => new InputError('invalid-silence', message);

const notATime = (name: string, value: string | number) =>
  refuse(`${name}=${JSON.stringify(value)} is not ISO 8601 or epoch milliseconds.`);

function readTime(name: string, value: string | number, now: number): number {
  try {
    return parseTime(String(value), now);
  } catch {
    throw notATime(name, value);
  }
}

function askedStart({ startsAt }: Asked, now: number): number {
  if (startsAt === undefined || startsAt === null) return now;
  // Without a year, "02:00" would be read as the last such time, and not the next.
  if (!/\d{4}|^now$/.test(String(startsAt))) throw notATime('startsAt', startsAt);
  return readTime('startsAt', startsAt, now);
}

function askedEnd({ duration, until }: Asked, start: number, now: number): number {
  if (until !== undefined && duration === undefined) return readTime('until', until, now);
  if (until !== undefined || duration === undefined) {
    throw refuse('A silence needs an end: give either duration or until.');
  }
  const ms = parseDurationMs(duration);
  if (ms === null)
    throw refuse(`${JSON.stringify(duration)} is not a duration, such as 30m, 2h or 1d.`);
  return start + ms;
}

function scopeOf({ incidentId, broker = null }: Asked) {
  if (broker === null) {
    if (incidentId !== undefined) return { incidentId };
    throw refuse(
      'Say what to silence: give incidentId or broker. For the whole cluster, incidentId is null.',
    );
  }
  if (typeof incidentId === 'string') throw refuse('Give either incidentId or broker, not both.');
  return { incidentId: null, broker };
}

/** A start that has passed is taken as now, and leaves the end where it was asked for. */
export function askedSilence(asked: Asked, now: number) {
  const scope = scopeOf(asked);
  const start = askedStart(asked, now);
  const until = askedEnd(asked, start, now);
  if (until <= now) throw refuse('A silence must end in the future.');
  if (until <= start) throw refuse('A silence must end after startsAt.');
  if (start - now > FURTHEST_START_MS)
    throw refuse(`startsAt may lie at most ${formatDuration(FURTHEST_START_MS)} ahead.`);
  if (until - Math.max(start, now) > LONGEST_SILENCE_MS)
    throw refuse(`A silence lasts at most ${formatDuration(LONGEST_SILENCE_MS)}.`);
  return {
    ...scope,
    since: now,
    ...(start > now && { startsAt: start }),
    until,
    reason: asked.reason,
  };
}

import { z } from 'zod';

/** Null where it was not measured. */
export const measured = z.number().nullable();

/** A client id, user or group, or a search for one. Kafka takes any character in these. */
export const anyNameParam = z.string().max(4096);

/** Any other text in a query. PostgreSQL's text cannot hold a NUL. */
export const nameParam = anyNameParam.refine(
  (name) => !name.includes('\0'),
  'A name cannot hold a NUL character',
);

export const wholeNumberParam = z
  .string()
  .regex(/^\d{1,9}$/, 'Expected a whole number')
  .transform(Number);

const timeParam = z.string().optional();
export const rangeQuery = {
  from: timeParam.describe(
    '`now-15m`, `3am`, `29 Dec 14:10` (UTC), epoch milliseconds or ISO 8601. By default 15 minutes before `to`.',
  ),
  to: timeParam.describe('The same forms, or `now`, which is the default.'),
};

export const owningTeam = z
  .string()
  .nullable()
  .describe('The team that owns it; null if none does.');
export const unreadClusters = z
  .array(z.object({ cluster: z.string(), problem: z.string() }))
  .describe('The clusters that this reply lacks, as Brakelight failed to read their history.');
export const errorBody = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

export const possibleLeaders = z
  .array(z.int())
  .optional()
  .describe('Set where `leader` is null only because the leader lacks the listener that is read.');

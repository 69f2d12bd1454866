import { z } from 'zod';
import { owningTeam } from '@/app/api/_lib/schemas';
import { findingKind, isoTime, severity, subject, words } from '@/lib/answer/reply-schemas';

export const incident = z.object({
  id: z.string(),
  kind: findingKind.describe('That of its root cause.'),
  severity: severity.describe('The worst that it reached.'),
  subject,
  summary: words,
  openedAt: isoTime,
  closedAt: isoTime.nullable().describe('Null while it is open.'),
  outOfSight: z.boolean().describe('It is open, and what keeps it so cannot be seen.'),
  endSeen: z.boolean().describe('False if it was out of sight when it ended.'),
  unwatched: z
    .boolean()
    .default(false)
    .describe('It was closed because its cluster is no longer watched.'),
  heldMs: z.number().describe('From its first poll to its last, without any time out of sight.'),
  team: owningTeam,
});

import { z } from 'zod';
import { FINDING_KINDS } from '@/lib/causes/causes';
import { SEVERITIES } from '@/lib/model/finding';
import type { Words } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';
import { QUOTA_TYPES } from '@/lib/model/quota';
import { VERDICTS } from '@/lib/model/triage';

// An answer as JSON, for the API and for the command line where it answers without a server.

/** Takes epoch milliseconds from a loader, and replies with ISO 8601. */
export const isoTime = z
  .number()
  .transform((at) => new Date(at).toISOString())
  .pipe(z.string().meta({ format: 'date-time' }));

/** Takes words from a loader, and replies with plain text. */
export const words = z.custom<Words>().transform(plainText).pipe(z.string());

export const findingKind = z.enum(FINDING_KINDS);

export const severity = z.enum(SEVERITIES);

export const subject = z.object({
  broker: z.int().optional().describe('The one at fault.'),
  clientId: z.string().optional(),
  user: z.string().optional(),
  topic: z.string().optional(),
  partition: z.int().optional(),
  group: z.string().optional().describe('The consumer group that it is about.'),
});

export const evidence = z.object({
  label: words,
  observed: words,
  threshold: words.optional(),
  source: z.string().optional(),
});

export const advice = z.object({
  text: words,
  command: z.string().optional(),
  undo: z.string().optional(),
  language: z
    .literal('hcl')
    .optional()
    .describe('Set where those two are for Terraform, not a shell.'),
});

export const finding = z.object({
  kind: findingKind,
  severity,
  subject,
  quotaType: z.enum(QUOTA_TYPES).optional(),
  since: isoTime,
  until: isoTime.nullable().describe('Null unless it had ended by `to`.'),
  ongoing: z.boolean().describe('It holds at `to`.'),
  outOfSight: z.boolean().describe('It was last seen before `to`, and is not known to have ended.'),
  possible: z.boolean().describe('Kafka does not show whether it concerns the one who asks.'),
  expected: z.boolean(),
  occurrences: z.int(),
  incidentId: z.string().nullable(),
  summary: words,
  when: words.describe('When it held, and which of that was not seen.'),
  spells: z.array(
    z.object({
      since: isoTime,
      until: isoTime.nullable().describe('The last poll that saw it; null if it holds at `to`.'),
      startSeen: z.boolean(),
      endSeen: z.boolean(),
    }),
  ),
  measuredAt: isoTime.describe('The poll that the summary, the evidence and the facts come from.'),
  delayMs: z
    .number()
    .nullable()
    .describe('How long it holds up a request, where that was measured.'),
  facts: z.unknown().describe('Its figures, by kind. Null for a finding that release 0.1 stored.'),
  evidence: z.array(evidence),
  advice: z.array(advice),
  effects: z.array(z.object({ kind: findingKind, summary: words, evidence: z.array(evidence) })),
});

const verdict = z.enum(VERDICTS);
const name = z.string().optional();

export const triageReply = z.object({
  verdict,
  summary: words,
  from: isoTime,
  to: isoTime,
  measuredSeconds: z
    .int()
    .describe('The time in the range at which every essential check was made.'),
  caveats: z.array(words).describe('What limits the answer. The summary includes them.'),
  timeline: z
    .array(z.object({ from: isoTime, to: isoTime, verdict }))
    .describe('The range, cut wherever its verdict changes.'),
  changes: z
    .array(
      z.object({
        at: isoTime,
        kind: z.string(),
        summary: words,
        broker: z.int().optional(),
        topic: z.string().optional(),
      }),
    )
    .describe('Quota edits, config changes, leader moves, restarts and notes in the range.'),
  findings: z.array(finding),
  passed: z.array(z.object({ kind: findingKind, summary: words })),
  blindSpots: z.array(
    z.object({
      kind: z.string(),
      summary: words,
      brokers: z.array(z.int()),
      essential: z.boolean(),
    }),
  ),
  brokers: z.array(z.int()).nullable().describe('Those that were judged; null for all.'),
  suggestions: z
    .array(z.object({ client: name, user: name, topic: name, group: name }))
    .describe('The nearest names to one that was never seen.'),
  messageForTeam: words.nullable(),
});

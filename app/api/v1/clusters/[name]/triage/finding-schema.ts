import { z } from 'zod';
import { advice, evidence, findingKind, isoTime, severity, subject } from '@/app/api/_lib/schemas';
import { QUOTA_TYPES } from '@/lib/model/quota';

export const finding = z.object({
  kind: findingKind,
  severity,
  subject,
  quotaType: z.enum(QUOTA_TYPES).optional(),
  since: isoTime,
  until: isoTime.nullable().describe('Null while it lasts.'),
  ongoing: z.boolean().describe('It holds at `to`.'),
  expected: z.boolean(),
  occurrences: z.int(),
  incidentId: z.string().nullable(),
  summary: z.string(),
  evidence: z.array(evidence),
  advice: z.array(advice),
  effects: z.array(
    z.object({ kind: findingKind, summary: z.string(), evidence: z.array(evidence) }),
  ),
});

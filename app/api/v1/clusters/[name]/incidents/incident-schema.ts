import { z } from 'zod';
import { findingKind, isoTime, severity, subject } from '@/app/api/_lib/schemas';

export const incident = z.object({
  id: z.string(),
  kind: findingKind.describe('That of its root cause.'),
  severity: severity.describe('The worst that it reached.'),
  subject,
  summary: z.string(),
  openedAt: isoTime,
  closedAt: isoTime.nullable().describe('Null while it is open.'),
});

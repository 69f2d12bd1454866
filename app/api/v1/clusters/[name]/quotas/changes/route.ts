import { z } from 'zod';
import { CHANGE_COLUMNS } from '@/app/clusters/[name]/quotas/quota-tables';
import { isoTime } from '@/lib/answer/reply-schemas';
import { loadQuotaHistory } from '@/lib/queries/quotas';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { quotaEntity } from '../quota-schemas';

export const GET = defineListRoute({
  summary: 'Every stored quota edit up to `to`, newest first.',
  name: 'changes',
  item: z.object({
    at: isoTime,
    entity: quotaEntity,
    key: z.string(),
    before: z.number().nullable(),
    after: z.number().nullable(),
    initial: z.boolean().describe('It was already set when the quotas were first read.'),
    undo: z
      .string()
      .nullable()
      .describe(
        'The command that sets the rule back to `before`. Null for a name with a control character.',
      ),
    undoWarning: z
      .string()
      .nullable()
      .describe('Set where `undo` does more than take back this one edit.'),
    undoNotes: z.array(z.string()).describe('What to know of the tool that `undo` is for.'),
  }),
  load: async (scope) => ({ rows: await loadQuotaHistory(scope), columns: CHANGE_COLUMNS }),
});

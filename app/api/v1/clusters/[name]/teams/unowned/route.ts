import { z } from 'zod';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured } from '@/app/api/_lib/schemas';
import { UNOWNED_COLUMNS } from '@/app/clusters/[name]/teams/team-columns';
import { loadUnowned } from '@/lib/queries/team-usage';

export const GET = defineListRoute({
  summary: 'The clients, users, topics and groups that no team owns, busiest first.',
  name: 'unowned',
  item: z.object({
    kind: z.enum(['client', 'user', 'topic', 'group']),
    name: z.string(),
    user: z.string().nullable().describe('Of a client that is counted with its user.'),
    bytesIn: measured,
    bytesOut: measured,
  }),
  load: async (scope) => ({ rows: await loadUnowned(scope), columns: UNOWNED_COLUMNS }),
});

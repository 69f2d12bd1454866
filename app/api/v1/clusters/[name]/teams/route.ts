import { z } from 'zod';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured } from '@/app/api/_lib/schemas';
import { teamColumns } from '@/app/clusters/[name]/teams/team-columns';
import { loadTeamUsage } from '@/lib/queries/team-usage';

export const GET = defineListRoute({
  summary: 'Usage and throttled time by team. A member gets only their own teams.',
  name: 'teams',
  item: z.object({
    name: z.string().nullable().describe('Null for what no team owns.'),
    bytesIn: measured.describe('What its clients wrote in the range, in all.'),
    bytesOut: measured.describe('What its clients read in the range, in all.'),
    throttledSeconds: measured.describe('While any of its clients was throttled on any broker.'),
    clients: z.int(),
    throttledClients: z.int(),
    topicBytesIn: measured.describe('What anyone wrote to its topics.'),
    topicBytesOut: measured.describe('What anyone read from its topics.'),
    measuredSeconds: z.number().describe('For how much of the range clients were measured.'),
  }),
  load: async (scope) => ({ rows: (await loadTeamUsage(scope)).rows, columns: teamColumns() }),
});

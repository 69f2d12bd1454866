import { z } from 'zod';
import { clusterLinks } from '@/app/_lib/links';
import { quotaColumns } from '@/app/clusters/[name]/quotas/quota-tables';
import { words } from '@/lib/answer/reply-schemas';
import { requireQuotaFacts } from '@/lib/queries/quota-facts';
import { loadQuotaOverview } from '@/lib/queries/quotas';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured } from '@/app/api/_lib/schemas';
import { identity, quotaRule } from './quota-schemas';

export const GET = defineListRoute({
  summary: 'Every quota at the end of the range, the fullest first. 404 if they were never read.',
  name: 'quotas',
  item: quotaRule.extend({
    rank: z
      .int()
      .nullable()
      .describe('The level of precedence: 1 is the strongest, 8 the weakest.'),
    ceiling: measured.describe('The limit over all live brokers.'),
    peakShare: measured.describe('Of the busiest allowance on its worst broker.'),
    shadowedBy: quotaRule.nullable().describe('The stronger rule that takes all of its clients.'),
    users: z.array(
      z.object({
        label: words,
        series: identity.nullable(),
        brokerId: z.int(),
        peakUsage: z.number(),
        throttledSeconds: measured,
      }),
    ),
  }),
  async load(scope) {
    const facts = await requireQuotaFacts(scope);
    const columns = quotaColumns(clusterLinks(scope.cluster.name), facts);
    return { rows: await loadQuotaOverview(scope, facts), columns };
  },
});

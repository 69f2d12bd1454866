import { z } from 'zod';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { measured, nameParam, rangeQuery } from '@/app/api/_lib/schemas';
import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { parseHeadroom, PLAN_CHANGES } from '@/lib/analysis/quotas/plan/quota-plan';
import { isoTime, words } from '@/lib/answer/reply-schemas';
import { QUOTA_TOOLS } from '@/lib/model/quota';
import { loadQuotaPlan } from '@/lib/queries/quota-plan';
import { quotaEntity } from '../quota-schemas';

const EXTENSIONS = { shell: 'sh', terraform: 'tf', strimzi: 'yaml' };

const limit = z.object({
  team: z.string().nullable(),
  entity: quotaEntity,
  key: z.string(),
  peakUsage: z.number().describe('On the busiest broker.'),
  current: measured.describe('The limit that it is under now; null if none.'),
  limit: measured.describe('For each broker. Null where none can be proposed.'),
  change: z
    .enum(PLAN_CHANGES)
    .describe('`pin` gives it a rule of its own at the limit that a default gives it now.'),
  reason: words,
  throttledSeconds: measured.describe('Under the limits that it had.'),
  wouldBeThrottled: z
    .boolean()
    .nullable()
    .describe('Under `limit`. Null where throttling hid its demand.'),
  wouldBeThrottledSeconds: measured,
  tooMuch: words.nullable().describe('Set where the cluster may not carry this limit.'),
});

const sums = z
  .object({ peakUsage: measured, current: measured, limit: measured })
  .describe('Of the team’s clients together, for each broker.');

export const GET = defineClusterRoute({
  summary: 'A limit for each team’s clients from their peaks: as JSON, or as a file to apply.',
  query: {
    from: rangeQuery.from.describe('By default a week before `to`.'),
    format: z
      .enum(['json', 'code', ...QUOTA_TOOLS])
      .default('json')
      .describe('`code` is the file for the cluster’s `quotaTool`.'),
    headroom: nameParam.optional().describe('What to add to each peak, in percent; 50 by default.'),
  },
  reply: z.object({
    from: isoTime,
    to: isoTime,
    tool: z.enum(QUOTA_TOOLS),
    headroomPercent: z.number(),
    measuredSeconds: z.number(),
    summary: words,
    tooMuch: words.nullable().describe('Set where the cluster may not carry all limits at once.'),
    limits: z.array(limit),
    teams: z.array(z.object({ name: z.string().nullable(), produce: sums, fetch: sums })),
    caveats: z.array(z.string()),
    warnings: z.array(z.string()),
    code: z.string().describe('The file for `tool`.'),
  }),
  alsoServes: ['text/plain'],
  async load({ query: { from, format, headroom }, ...scope }) {
    const range = from ? scope.range : weekEndingAt(scope.range.to);
    const tool = QUOTA_TOOLS.find((one) => one === format);
    const plan = await loadQuotaPlan(
      { ...scope, range },
      { tool, headroomPercent: parseHeadroom(headroom) },
    );
    if (format === 'json') return plan;
    return new Response(plan.code, {
      headers: {
        'content-type': 'text/plain; charset=utf-8',
        'content-disposition': `inline; filename="quotas-${scope.cluster.name}.${EXTENSIONS[plan.tool]}"`,
        'cache-control': 'no-store',
      },
    });
  },
});

import { z } from 'zod';
import { words } from '@/lib/answer/reply-schemas';
import { requireQuotaFacts } from '@/lib/queries/quota-facts';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { measured, anyNameParam } from '@/app/api/_lib/schemas';
import { candidateRules } from '@/lib/analysis/quotas/candidate-rules';
import { explainClient } from '@/lib/analysis/quotas/explain-client';
import { clusterCeiling } from '@/lib/analysis/quotas/limit-text';
import { rankOf } from '@/lib/analysis/quotas/precedence';
import { identity, quotaRule } from '../quota-schemas';

export const GET = defineClusterRoute({
  summary:
    'The quota that wins for a client, for each key that has one. 404 if they were never read.',
  query: {
    client: anyNameParam.optional().describe('Without it, an empty client id.'),
    user: anyNameParam.optional().describe('Without it, ANONYMOUS.'),
  },
  reply: z.object({
    quotas: z.array(
      quotaRule.extend({
        rank: z.int().nullable(),
        ceiling: measured.describe('The limit over all live brokers.'),
        hidden: z.array(quotaRule).describe('Rules that match too but lose, strongest first.'),
        allowance: identity
          .nullable()
          .describe('All clients that agree in its non-null parts share the limit.'),
        notes: z.array(words),
      }),
    ),
    rules: z
      .array(quotaRule.extend({ rank: z.int(), hiddenBy: quotaRule.nullable() }))
      .nullable()
      .describe(
        'With only one of `client` and `user`: the rules that name it, and the others that win for it with some value of the other. Strongest first.',
      ),
    warnings: z.array(z.string()),
  }),
  load: async ({ query: { client = '', user }, ...scope }) => {
    const facts = await requireQuotaFacts(scope);
    const kinds = explainClient({ user: user || null, clientId: client }, facts);
    return {
      quotas: kinds.flatMap(({ winner, ...rest }) =>
        winner
          ? {
              ...rest,
              ...winner,
              rank: rankOf(winner.entity),
              ceiling: clusterCeiling(winner.key, winner.value, facts.liveBrokers),
            }
          : [],
      ),
      rules: candidateRules(facts.quotas, { user, clientId: client }),
      warnings: facts.warnings,
    };
  },
});

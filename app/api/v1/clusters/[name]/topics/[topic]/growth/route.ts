import { z } from 'zod';
import { advice } from '@/lib/answer/reply-schemas';
import { loadGrowthPlan, loadTopic } from '@/lib/queries/topic';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { planParam } from '../../topic-schemas';

export const GET = defineClusterRoute({
  summary: 'The share of keys that a planned number of partitions would move, and the safe steps',
  query: { partitions: planParam('The planned number. By default twice the present one.') },
  reply: z.object({
    before: z.int(),
    after: z.int(),
    movedKeyShare: z.number(),
    gentler: z
      .object({ partitions: z.int(), movedKeyShare: z.number() })
      .nullable()
      .describe('A larger number that moves fewer keys.'),
    summary: z.string(),
    steps: z.array(advice),
  }),
  async load(scope) {
    const { topic } = await loadTopic(scope, scope.params.topic ?? '');
    return loadGrowthPlan(scope, topic, scope.query);
  },
});

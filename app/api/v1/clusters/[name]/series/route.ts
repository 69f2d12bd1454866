import { z } from 'zod';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { measured, anyNameParam, nameParam, wholeNumberParam } from '@/app/api/_lib/schemas';
import { loadSeries } from '@/lib/queries/series';

const series = z.object({
  labels: z.record(z.string(), z.string()),
  unit: z.string(),
  points: z
    .array(z.tuple([z.number(), measured]))
    .describe('The start of each step in epoch milliseconds, and its value.'),
});

export const GET = defineClusterRoute({
  summary: 'One signal over time',
  query: {
    signal: z.string('Name a signal; /api/v1/signals lists them').trim(),
    broker: wholeNumberParam.optional(),
    client: anyNameParam.optional(),
    user: anyNameParam.optional(),
    topic: nameParam.optional(),
    partition: wholeNumberParam.optional(),
    group: anyNameParam.optional(),
    statistic: z
      .enum(['mean', 'lowest', 'highest'])
      .optional()
      .describe('Of the samples in each step, for a broker signal. By default the mean.'),
  },
  reply: z.object({
    stepSeconds: z.number(),
    series: z.array(series),
    omittedSeries: z.int().describe('Those past the limit. Narrow the filters to get them.'),
  }),
  load: ({
    query: { signal, broker, client, user, topic, partition, group, statistic },
    ...scope
  }) => loadSeries(scope, signal, { broker, client, user, topic, partition, group, statistic }),
});

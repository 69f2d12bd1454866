import { z } from 'zod';
import { TIMELINE_FIELDS } from '@/app/clusters/[name]/isr/timelines';
import { loadPartitions } from '@/lib/queries/isr';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured, possibleLeaders } from '@/app/api/_lib/schemas';
import { PARTITION_CONDITIONS } from '@/lib/analysis/isr/ranking';
import { partitionFilterQuery, toPartitionFilter } from '../partition-filter';

export const GET = defineListRoute({
  summary: 'Partitions as of `to`, troubled ones first, with their ISR changes in the range',
  name: 'partitions',
  query: {
    ...partitionFilterQuery,
    troubled: z
      .enum(['true', 'false'])
      .optional()
      .describe('`true` for only those that are short of a replica, or changed in the range.'),
  },
  item: z.object({
    name: z.string(),
    topic: z.string(),
    partition: z.int(),
    condition: z
      .enum(PARTITION_CONDITIONS)
      .describe('`deleted` if that happened during the range.'),
    shortWhenDeleted: z.boolean().describe('Offline or short of a replica until it was deleted.'),
    leader: z.int().nullable(),
    replicas: z.array(z.int()),
    isr: z.array(z.int()),
    minIsr: measured.describe('The topic’s `min.insync.replicas` at `to`.'),
    shrinks: z.int(),
    expands: z.int(),
    leaderChanges: z.int(),
    possibleLeaders,
  }),
  async load(scope) {
    const onlyTroubled = scope.query.troubled === 'true';
    const rows = await loadPartitions(scope, toPartitionFilter(scope.query), { onlyTroubled });
    return { rows, columns: TIMELINE_FIELDS };
  },
});

import { z } from 'zod';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { isoTime } from '@/lib/answer/reply-schemas';
import { loadIsrMap } from '@/lib/queries/isr';
import { partitionFilterQuery, toPartitionFilter } from '../partition-filter';

const span = z.object({ from: isoTime, to: isoTime });
const counts = {
  out: z.int().describe('The partitions whose ISR it was out of. Offline ones count.'),
  held: z.int().describe('The partitions that had a replica on it.'),
};

export const GET = defineClusterRoute({
  summary: 'When each broker was out of sync, and of how many partitions',
  query: partitionFilterQuery,
  reply: z.object({
    brokers: z.array(
      z.object({
        broker: z.int(),
        rack: z.string().nullable(),
        mostOut: z.int().nullable().describe('At one time. Null if it was never seen.'),
        atEnd: z.object(counts).nullable().describe('Null unless it was seen at `to`.'),
        seen: z.array(span).describe('When it was seen to hold replicas.'),
        spans: z.array(
          span.extend({
            ...counts,
            isPeak: z.boolean().describe('It joins shorter spans, and has the worst one’s counts.'),
          }),
        ),
      }),
    ),
    unseen: z.array(span).describe('When the members of ISRs were not being read.'),
  }),
  load: ({ query, ...scope }) => loadIsrMap(scope, toPartitionFilter(query)),
});

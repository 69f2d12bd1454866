import { z } from 'zod';
import { measured, nameParam, owningTeam } from '@/app/api/_lib/schemas';
import type { ListedTopic } from '@/lib/queries/topic-summaries';

export const topicItem = z.object({
  name: z.string(),
  internal: z.boolean(),
  partitions: z.int().nullable(),
  skewed: z.boolean().describe('Past the threshold, on enough traffic to rule out chance.'),
  notSkewedBecause: z.string().nullable().describe('Null where it is skewed.'),
  skewRatio: measured.describe(
    'Heaviest over lightest, of the partitions that take records. Null where only one of several does.',
  ),
  emptyPartitions: z.int().nullable().describe('Those that took no record while others did.'),
  recordsPerSec: measured,
  bytesInPerSec: measured,
  bytesOutPerSec: measured,
  requestsPerSec: measured.describe("Each broker's produce requests, shared out by batches."),
  batchesPerSec: measured,
  recordsPerBatch: measured,
  bytesPerBatch: measured,
  team: owningTeam,
  sizeBytes: measured.describe('Of one copy, as last read. Null unless every partition’s was.'),
});

export const toTopicItem = (topic: ListedTopic): z.input<typeof topicItem> => ({
  ...topic,
  skewRatio: topic.skew?.ratio ?? null,
  emptyPartitions: topic.skew?.emptyPartitions ?? null,
});

export const planParam = (description: string) => nameParam.optional().describe(description);

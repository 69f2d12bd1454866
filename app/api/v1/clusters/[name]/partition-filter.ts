import { nameParam, wholeNumberParam } from '@/app/api/_lib/schemas';
import type { PartitionFilter } from '@/lib/model/isr';

export const partitionFilterQuery = {
  topic: nameParam.optional(),
  partition: wholeNumberParam
    .optional()
    .describe('Without `topic`, that partition of every topic.'),
  broker: wholeNumberParam.optional().describe('Only partitions with a replica on it.'),
};

export const toPartitionFilter = ({ topic, partition, broker }: PartitionFilter) => ({
  topic: topic || undefined,
  partition,
  broker,
});

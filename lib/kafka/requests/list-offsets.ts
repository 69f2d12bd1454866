import type { PartitionId, PartitionOffsets } from '@/lib/model/admin-snapshot';
import { isDenied, refusal } from '../protocol/error-codes';
import type { Sender } from '../protocol/request';

const AS_CONSUMER = -1;
const READ_UNCOMMITTED = 0;
const LATEST = -1;

/** A partition whose leader has just moved is left out. */
export function listOffsets(
  leader: Sender,
  partitions: PartitionId[],
): Promise<PartitionOffsets[]> {
  const byTopic = new Map<string, number[]>();
  for (const { topic, partition } of partitions) {
    const numbers = byTopic.get(topic);
    if (numbers) numbers.push(partition);
    else byTopic.set(topic, [partition]);
  }
  return leader.send({
    api: 'ListOffsets',
    version: 3,
    write(writer) {
      writer.int32(AS_CONSUMER);
      writer.int8(READ_UNCOMMITTED);
      writer.structs([...byTopic], ([topic, numbers]) => {
        writer.string(topic);
        writer.structs(numbers, (partition) => {
          writer.int32(partition);
          writer.int32(LATEST); // both halves of a 64-bit time
          writer.int32(LATEST);
        });
      });
    },
    read(reader) {
      const offsets: PartitionOffsets[] = [];
      let denial = 0;
      reader.int32(); // throttle time
      reader.structs(() => {
        const topic = reader.string();
        reader.structs(() => {
          const partition = reader.int32();
          const errorCode = reader.int16();
          reader.size(); // timestamp
          const offset = reader.int64();
          if (isDenied(errorCode)) denial = errorCode;
          if (!errorCode && offset >= 0) offsets.push({ topic, partition, endOffset: `${offset}` });
        });
      });
      if (denial && offsets.length === 0) throw refusal(denial, 'offsets', 'Describe on topics');
      return offsets;
    },
  });
}

import type { ConsumerGroup } from '@/lib/model/admin-snapshot';
import { inBatches } from '../protocol/in-batches';
import type { Reader } from '../protocol/reader';
import { supports, type Request, type Sender } from '../protocol/request';

const WITH_MANY_GROUPS = 8;
export const GROUPS_PER_REQUEST = 100;

export type GroupOffsets = Pick<ConsumerGroup, 'groupId' | 'committed'> & { errorCode: number };

function readOffsets(reader: Reader, groupId: string): GroupOffsets {
  const committed: ConsumerGroup['committed'] = [];
  for (let topics = reader.count(); topics > 0; topics--) {
    const topic = reader.string();
    for (let partitions = reader.count(); partitions > 0; partitions--) {
      const partition = reader.int32();
      const offset = reader.logOffset();
      reader.int32(); // leader epoch
      reader.nullableString(); // metadata
      const errorCode = reader.int16();
      reader.skipTaggedFields();
      if (!errorCode && offset !== null) committed.push({ topic, partition, offset });
    }
    reader.skipTaggedFields();
  }
  return { groupId, committed, errorCode: reader.int16() };
}

const oneGroup = (groupIds: string[]): Request<GroupOffsets[]> => ({
  api: 'OffsetFetch',
  version: 5,
  write(writer) {
    groupIds.forEach(writer.string);
    writer.all(); // topics
  },
  read(reader) {
    reader.int32(); // throttle time
    return groupIds.map((groupId) => readOffsets(reader, groupId));
  },
});

const manyGroups = (groupIds: string[]): Request<GroupOffsets[]> => ({
  api: 'OffsetFetch',
  version: WITH_MANY_GROUPS,
  flexible: true,
  write(writer) {
    writer.structs(groupIds, (groupId) => {
      writer.string(groupId);
      writer.all(); // topics
    });
    writer.boolean(false); // wait for open transactions
  },
  read(reader) {
    reader.int32(); // throttle time
    return reader.structs(() => readOffsets(reader, reader.string()));
  },
});

export async function fetchCommittedOffsets(
  coordinator: Sender,
  groupIds: string[],
): Promise<GroupOffsets[]> {
  return supports(await coordinator.versions(), 'OffsetFetch', WITH_MANY_GROUPS)
    ? inBatches(groupIds, (batch) => coordinator.send(manyGroups(batch)), GROUPS_PER_REQUEST)
    : inBatches(groupIds, (batch) => coordinator.send(oneGroup(batch)), 1);
}

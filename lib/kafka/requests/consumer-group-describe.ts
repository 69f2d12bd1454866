import type { GroupMember, PartitionId } from '@/lib/model/admin-snapshot';
import { inBatches } from '../protocol/in-batches';
import type { Reader } from '../protocol/reader';
import type { Sender } from '../protocol/request';
import { memberHost, type DescribedGroup } from './describe-groups';

const readAssignment = (reader: Reader): PartitionId[] =>
  reader
    .struct(() =>
      reader.structs(() => {
        reader.skipUuid();
        const topic = reader.string();
        return reader.values(() => ({ topic, partition: reader.int32() }));
      }),
    )
    .flat();

function readMember(reader: Reader): GroupMember {
  reader.string(); // member id
  reader.nullableString(); // instance id
  reader.nullableString(); // rack
  reader.int32(); // member epoch
  const member = { clientId: reader.string(), host: memberHost(reader.string()) };
  reader.values(reader.string); // subscribed topics
  reader.nullableString(); // subscribed pattern
  const assignment = readAssignment(reader);
  readAssignment(reader); // target assignment
  return { ...member, assignment };
}

/** For groups on the KIP-848 protocol. */
export const consumerGroupDescribe = (
  coordinator: Sender,
  groupIds: string[],
): Promise<DescribedGroup[]> =>
  inBatches(groupIds, (batch) =>
    coordinator.send({
      api: 'ConsumerGroupDescribe',
      version: 0,
      flexible: true,
      write(writer) {
        writer.values(batch, writer.string);
        writer.boolean(false); // include authorized operations
      },
      read(reader) {
        reader.int32(); // throttle time
        return reader.structs((): DescribedGroup => {
          const errorCode = reader.int16();
          reader.nullableString(); // error message
          const groupId = reader.string();
          const state = reader.string();
          reader.int32(); // group epoch
          reader.int32(); // assignment epoch
          reader.string(); // assignor
          const members = reader.structs(() => readMember(reader));
          reader.int32(); // authorized operations
          return { errorCode, groupId, protocol: 'consumer', state, members };
        });
      },
    }),
  );

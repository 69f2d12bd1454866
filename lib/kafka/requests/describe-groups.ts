import type { ConsumerGroup, PartitionId } from '@/lib/model/admin-snapshot';
import { inBatches } from '../protocol/in-batches';
import { Reader } from '../protocol/reader';
import type { Sender } from '../protocol/request';

export type DescribedGroup = Omit<ConsumerGroup, 'committed'> & { errorCode: number };

/** Java prints an address as `name/address`, mostly with an empty name. */
export const memberHost = (text: string): string => text.slice(text.indexOf('/') + 1);

/** These bytes come from the group's own leader: empty during a rebalance, and never checked. */
function readAssignment(bytes: Buffer): PartitionId[] {
  const reader = new Reader(bytes);
  try {
    reader.int16(); // version
    return reader
      .structs(() => {
        const topic = reader.string();
        return reader.values(() => ({ topic, partition: reader.int32() }));
      })
      .flat();
  } catch {
    return [];
  }
}

/** A group on the KIP-848 protocol reads as `Dead` here. */
export const describeGroups = (
  coordinator: Sender,
  groupIds: string[],
): Promise<DescribedGroup[]> =>
  inBatches(groupIds, (batch) =>
    coordinator.send({
      api: 'DescribeGroups',
      version: 2,
      write: (writer) => writer.values(batch, writer.string),
      read(reader) {
        reader.int32(); // throttle time
        return reader.structs((): DescribedGroup => {
          const group = {
            errorCode: reader.int16(),
            groupId: reader.string(),
            state: reader.string(),
          };
          reader.string(); // protocol type
          reader.string(); // assignor
          const members = reader.structs(() => {
            reader.string(); // member id
            const member = { clientId: reader.string(), host: memberHost(reader.string()) };
            reader.bytes(); // subscription
            return { ...member, assignment: readAssignment(reader.bytes()) };
          });
          return { ...group, protocol: 'classic', members };
        });
      },
    }),
  );

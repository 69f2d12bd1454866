import type { Reassignment } from '@/lib/model/admin-snapshot';
import { NOT_CONTROLLER, refusal } from '../protocol/error-codes';
import type { Sender } from '../protocol/request';

const CONTROLLER_TIMEOUT_MS = 10_000;

/** A KRaft broker passes this on to the controller. With ZooKeeper, only the controller answers. */
export const listPartitionReassignments = (
  broker: Sender,
): Promise<Reassignment[] | 'not-controller'> =>
  broker.send({
    api: 'ListPartitionReassignments',
    version: 0,
    flexible: true,
    write(writer) {
      writer.int32(CONTROLLER_TIMEOUT_MS);
      writer.all(); // topics
    },
    read(reader) {
      reader.int32(); // throttle time
      const errorCode = reader.int16();
      if (errorCode === NOT_CONTROLLER) return 'not-controller';
      if (errorCode) throw refusal(errorCode, 'reassignments', 'Describe on the cluster');
      reader.nullableString(); // error message
      return reader
        .structs(() => {
          const topic = reader.string();
          return reader.structs(() => {
            const partition = reader.int32();
            reader.values(reader.int32); // replicas
            const adding = reader.values(reader.int32);
            return { topic, partition, adding, removing: reader.values(reader.int32) };
          });
        })
        .flat();
    },
  });

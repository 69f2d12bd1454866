import { groupBy } from '@/lib/analysis/group-by';
import { partitionName, type PartitionId } from '@/lib/model/admin-snapshot';
import { KafkaFailure } from '../failure';
import { supports, type Sender } from '../protocol/request';

export interface ProducerState {
  producerId: bigint;
  /** Of its last record, or of the marker that followed. */
  lastTimestamp: number;
  /** A marker has been written for it. */
  hasMarker: boolean;
  /** Where its open transaction starts; -1 without one. */
  openFrom: bigint;
}

type Described = Map<string, { errorCode: number; producers: ProducerState[] }>;

/** The idempotent and transactional producers of partitions, by their names. */
export async function describeProducers(
  leader: Sender,
  partitions: PartitionId[],
): Promise<Described> {
  if (!supports(await leader.versions(), 'DescribeProducers', 0))
    throw new KafkaFailure('unsupported', 'Kafka describes producers from 2.8 on.');
  return leader.send({
    api: 'DescribeProducers',
    version: 0,
    flexible: true,
    write(writer) {
      writer.structs([...groupBy(partitions, ({ topic }) => topic)], ([topic, own]) => {
        writer.string(topic);
        writer.values(own, ({ partition }) => writer.int32(partition));
      });
    },
    read(reader) {
      const described: Described = new Map();
      reader.int32(); // throttle time
      reader.structs(() => {
        const topic = reader.string();
        reader.structs(() => {
          const partition = reader.int32();
          const errorCode = reader.int16();
          reader.nullableString(); // error message
          const producers = reader.structs((): ProducerState => {
            const producerId = reader.int64();
            reader.size(); // epoch and last sequence
            const lastTimestamp = reader.size();
            const hasMarker = reader.int32() >= 0; // coordinator epoch
            return { producerId, lastTimestamp, hasMarker, openFrom: reader.int64() };
          });
          described.set(partitionName({ topic, partition }), { errorCode, producers });
        });
      });
      return described;
    },
  });
}

import { groupBy } from '@/lib/analysis/group-by';
import type { Reader } from '@/lib/kafka/protocol/reader';
import { API_KEYS, type Api } from '@/lib/kafka/protocol/request';
import type { Writer } from '@/lib/kafka/protocol/writer';
import {
  encode,
  encodeTopics,
  int16,
  metadataReply,
  QUORUM_REPLY,
} from '@/lib/kafka/testing/fake-broker';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import {
  counted,
  partitionsOf,
  PARTITIONS_PER_TOPIC,
  PRODUCE_QUOTA,
  times,
  type FleetShape,
} from './shape';

export type Replies = Partial<Record<Api, (request: Reader, broker: number) => Buffer>>;
/** A KRaft cluster, without eligible leader replicas. */
const OFFERED_KEYS = Object.values(API_KEYS).filter(
  (key) => key !== API_KEYS.LeaderAndIsr && key !== API_KEYS.DescribeTopicPartitions,
);

export const FLEXIBLE: Api[] = [
  'DescribeLogDirs',
  'OffsetFetch',
  'ListPartitionReassignments',
  'DescribeProducers',
  'DescribeTransactions',
];

const LATEST = -1;
const MEMBERS_PER_GROUP = 10;
const SETTINGS: Partial<Record<string, string>> = {
  'min.insync.replicas': '2',
  'num.io.threads': '8',
  'num.network.threads': '3',
  'process.roles': 'broker',
  'quota.window.num': '11',
  'quota.window.size.seconds': '1',
  'replica.lag.time.max.ms': '30000',
  'retention.ms': '604800000',
  'unclean.leader.election.enable': 'false',
};

/** After the header of a flexible reply, and the throttle time. */
const reply = (write: (writer: Writer) => void, flexible = false) =>
  encode((writer) => {
    writer.noTaggedFields();
    writer.int32(0);
    write(writer);
    writer.noTaggedFields();
  }, flexible);

function byTopic(writer: Writer, states: PartitionState[], write: (partition: number) => void) {
  writer.structs([...groupBy(states, ({ topic }) => topic)], ([topic, partitions]) => {
    writer.string(topic);
    writer.structs(partitions, ({ partition }) => {
      writer.int32(partition);
      write(partition);
    });
  });
}

function writeMember(writer: Writer, topic: string, member: number) {
  const assignment = encode((inner) => {
    int16(inner, 0);
    inner.values([topic], inner.string);
    const count = PARTITIONS_PER_TOPIC / MEMBERS_PER_GROUP;
    inner.values(
      times(count, (index) => member * count + index),
      inner.int32,
    );
  });
  [`member-${member}`, `reader-${topic}`, `/10.0.0.${member}`].forEach(writer.string);
  writer.int32(0); // subscription
  writer.values([...assignment], writer.int8);
}

function describeQuotas(writer: Writer) {
  int16(writer, 0);
  int16(writer, -1); // error message
  writer.int32(1); // one entity, the default client id
  writer.values(['client-id'], writer.string);
  int16(writer, -1);
  const limits = { producer_byte_rate: PRODUCE_QUOTA, request_percentage: 200 };
  writer.structs(Object.entries(limits), ([key, value]) => {
    const bytes = Buffer.alloc(8);
    bytes.writeDoubleBE(value);
    writer.string(key);
    bytes.forEach((byte) => writer.int8(byte));
  });
}

function describeConfigs(writer: Writer, request: Reader) {
  const asked = request.structs(() => ({
    type: request.int8(),
    name: request.string(),
    keys: request.values(request.string),
  }));
  writer.structs(asked, ({ type, name, keys }) => {
    [0, -1].forEach((value) => int16(writer, value)); // no error, no message
    writer.int8(type);
    writer.string(name);
    writer.structs(keys, (key) => {
      writer.string(key);
      if (SETTINGS[key]) writer.string(SETTINGS[key]);
      else int16(writer, -1);
      [0, 5, 0].forEach(writer.int8); // writable, a default, not sensitive
      writer.int32(0); // synonyms
    });
  });
}

/** A cluster in which each topic has one group, named after it, that is a little behind. */
export function adminReplies(
  shape: FleetShape,
  brokers: { id: number; port: number }[],
  clusterId: string,
): Replies {
  const partitions = partitionsOf(shape.brokers);
  const topics = groupBy(partitions, ({ topic }) => topic);
  const held = new Map(brokers.map(({ id }) => [id, partitions.filter((p) => p.isr.includes(id))]));
  const withLaggard = partitions.map((state) => ({
    ...state,
    isr: state.isr.filter((id) => id !== shape.brokers || id === state.leader),
  }));
  const healthy = metadataReply(brokers, encodeTopics(partitions), clusterId);
  const degraded = shape.lagging && metadataReply(brokers, encodeTopics(withLaggard), clusterId);
  const isLagging = () =>
    shape.lagging && Date.now() > shape.lagging.from && Date.now() < shape.lagging.to;
  const endOffset = (partition: number) => (shape.quiet ? 1000 : counted(60, partition));
  const lag = shape.quiet ? 0 : 500;

  return {
    ApiVersions: () =>
      encode((writer) => {
        int16(writer, 0);
        writer.structs(OFFERED_KEYS, (key) => [key, 0, 8].forEach((value) => int16(writer, value)));
      }),
    Metadata: () => (isLagging() && degraded) || healthy,
    DescribeClientQuotas: () => reply(describeQuotas),
    ListPartitionReassignments: () => reply((w) => [0, 0, 0, 1].forEach(w.int8), true),
    DescribeQuorum: () => QUORUM_REPLY,
    DescribeConfigs: (request) => reply((writer) => describeConfigs(writer, request)),
    ListOffsets(request) {
      request.int32(); // replica
      request.int8(); // isolation
      const asked = request.structs(
        () => [request.string(), request.structs(() => [request.int32(), request.size()])] as const,
      );
      return reply((writer) =>
        writer.structs(asked, ([topic, partitions]) => {
          writer.string(topic);
          writer.structs(partitions, ([partition = 0, time]) => {
            writer.int32(partition);
            int16(writer, 0);
            [-1, time === LATEST ? endOffset(partition) : 0].forEach(writer.int64);
          });
        }),
      );
    },
    DescribeProducers: () => reply((writer) => writer.values([], Number), true),
    DescribeTransactions: () => reply((writer) => writer.values([], Number), true),
    DescribeLogDirs: (_, broker) =>
      reply((writer) => {
        int16(writer, 0);
        writer.structs(['/kafka'], (path) => {
          int16(writer, 0);
          writer.string(path);
          byTopic(writer, held.get(broker) ?? [], (partition) => {
            [250 * endOffset(partition), 0].forEach(writer.int64);
            writer.boolean(false);
          });
          [4e12, 3e12 - endOffset(broker) * 1000].forEach(writer.int64);
        });
      }, true),
    ListGroups: (_, broker) =>
      reply((writer) => {
        int16(writer, 0);
        const own = [...topics.keys()].filter((_, index) => (index % shape.brokers) + 1 === broker);
        writer.structs(own, (groupId) => [groupId, 'consumer'].forEach(writer.string));
      }),
    DescribeGroups: (request) =>
      reply((writer) =>
        writer.structs(request.values(request.string), (groupId) => {
          int16(writer, 0);
          [groupId, 'Stable', 'consumer', 'range'].forEach(writer.string);
          writer.structs(times(MEMBERS_PER_GROUP, Number), (n) => writeMember(writer, groupId, n));
        }),
      ),
    OffsetFetch(request) {
      const groupIds = request.structs(() => [request.string(), request.values(Number)] as const);
      return reply((writer) => {
        writer.structs(groupIds, ([groupId]) => {
          writer.string(groupId);
          byTopic(writer, topics.get(groupId) ?? [], (partition) => {
            writer.int64(endOffset(partition) - lag);
            writer.int32(0); // leader epoch
            writer.string(''); // metadata
            int16(writer, 0);
          });
          int16(writer, 0);
        });
      }, true);
    },
  };
}

import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import { API_KEYS, type Api } from '../protocol/request';
import { Writer } from '../protocol/writer';

export const LOOPBACK = '127.0.0.1';

export function encode(write: (writer: Writer) => void, flexible = false): Buffer {
  const writer = new Writer(flexible);
  write(writer);
  return writer.written();
}

export function int16(writer: Writer, value: number): void {
  writer.int8(value >> 8);
  writer.int8(value);
}

type PartitionReply = PartitionState & { errorCode?: number; offline?: number[] };

/** The topics of a Metadata v7 reply, in the order of first appearance. */
export const encodeTopics = (partitions: PartitionReply[]): Buffer =>
  encode((writer) => {
    const topics = new Map<string, PartitionReply[]>();
    for (const state of partitions)
      topics.set(state.topic, [...(topics.get(state.topic) ?? []), state]);
    writer.structs([...topics], ([topic, states]) => {
      int16(writer, 0);
      writer.string(topic);
      writer.boolean(false);
      writer.structs(
        states,
        ({ partition, leader, leaderEpoch, replicas, isr, errorCode, offline = [] }) => {
          int16(writer, errorCode ?? (leader === null ? 5 : 0));
          [partition, leader ?? -1, leaderEpoch ?? -1].forEach(writer.int32);
          for (const ids of [replicas, isr, offline]) writer.values(ids, writer.int32);
        },
      );
    });
  });

export const metadataReply = (
  brokers: { id: number; port: number }[],
  topics = encodeTopics([]),
  clusterId = 'cluster',
) =>
  Buffer.concat([
    encode((writer) => {
      writer.int32(0);
      writer.structs(brokers, ({ id, port }) => {
        writer.int32(id);
        writer.string(LOOPBACK);
        writer.int32(port);
        int16(writer, -1);
      });
      writer.string(clusterId);
      writer.int32(1);
    }),
    topics,
  ]);

export const apiVersionsReply = (mode: 'kraft' | 'zookeeper'): Buffer =>
  encode((writer) => {
    const lacking = mode === 'kraft' ? API_KEYS.LeaderAndIsr : API_KEYS.DescribeTopicPartitions;
    const keys = Object.values(API_KEYS).filter((key) => key !== lacking);
    int16(writer, 0);
    writer.structs(keys, (key) => [key, 0, 7].forEach((n) => int16(writer, n)));
  });

/** Of one controller, which leads. */
export const QUORUM_REPLY = encode((writer) => {
  writer.noTaggedFields();
  int16(writer, 0);
  writer.structs(['__cluster_metadata'], (topic) => {
    writer.string(topic);
    writer.structs([0], (partition) => {
      writer.int32(partition);
      int16(writer, 0);
      [100, 1].forEach(writer.int32); // leader and epoch
      writer.int64(50);
      writer.structs([100], (id) => {
        writer.int32(id);
        [50, 1000, 1000].forEach(writer.int64); // end offset, last fetch, last caught up
      });
      writer.structs([], writer.int32); // observers
    });
  });
  writer.noTaggedFields();
}, true);

const USUAL_REPLIES: Partial<Record<Api, Buffer>> = {
  DescribeQuorum: QUORUM_REPLY,
  ApiVersions: apiVersionsReply('kraft'),
  DescribeClientQuotas: Buffer.alloc(12),
  ListPartitionReassignments: Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 1, 0]),
};

export async function listen(onConnection: (socket: Socket) => void) {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => socket.destroy()));
    onConnection(socket);
  }).listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { port, address: `${LOOPBACK}:${port}`, sockets, close };
}

/** For faults that a real broker cannot be made to show. A request without a reply hangs. */
export async function startFakeBroker() {
  const replies = { ...USUAL_REPLIES };
  const requests: { api: Api | undefined; socket: Socket; bytes: Buffer }[] = [];
  const server = await listen((socket) => {
    let received = Buffer.alloc(0);
    socket.on('data', (chunk) => {
      received = Buffer.concat([received, chunk]);
      if (received.length < 4 || received.length < 4 + received.readInt32BE()) return;
      const api = (Object.keys(API_KEYS) as Api[]).find(
        (name) => API_KEYS[name] === received.readInt16BE(4),
      );
      const correlationId = received.subarray(8, 12);
      requests.push({ api, socket, bytes: received });
      received = Buffer.alloc(0);
      const body = api && replies[api];
      if (!body) return;
      socket.write(Buffer.concat([encode((w) => w.int32(4 + body.length)), correlationId, body]));
    });
  });
  replies.Metadata = metadataReply([{ id: 1, port: server.port }]);
  return { ...server, replies, requests };
}

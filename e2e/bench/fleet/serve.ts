// The fleet as a process of its own, so that its work is counted against nobody.
import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import { Reader } from '@/lib/kafka/protocol/reader';
import { API_KEYS, type Api } from '@/lib/kafka/protocol/request';
import { encode, listen, LOOPBACK } from '@/lib/kafka/testing/fake-broker';
import { adminReplies, FLEXIBLE, type Replies } from './admin-replies';
import { createExporters } from './exporters';
import { times, type FleetShape } from './shape';

const shape = JSON.parse(process.argv[2] ?? '') as FleetShape;
const APIS = new Map<number, Api>(Object.entries(API_KEYS).map(([api, key]) => [key, api as Api]));

function answer(socket: Socket, replies: Replies, broker: number, frame: Buffer) {
  const header = new Reader(frame);
  const [api, , correlationId] = [APIS.get(header.int16()), header.int16(), header.int32()];
  header.string(); // client id
  const replyTo = api && replies[api];
  if (!replyTo) throw new Error(`The fleet cannot answer ${api}.`);
  const request = new Reader(header.rest(), FLEXIBLE.includes(api));
  request.skipTaggedFields();
  const body = replyTo(request, broker);
  const head = encode((writer) => [4 + body.length, correlationId].forEach(writer.int32));
  socket.write(Buffer.concat([head, body]));
}

async function startBroker(id: number, replies: Replies) {
  const { port } = await listen((socket) => {
    let received = Buffer.of();
    socket.on('data', (chunk) => {
      received = Buffer.concat([received, chunk]);
      while (received.length >= 4 && received.length >= 4 + received.readInt32BE()) {
        const end = 4 + received.readInt32BE();
        answer(socket, replies, id, received.subarray(4, end));
        received = received.subarray(end);
      }
    });
  });
  return { id, port };
}

/** Gives its bootstrap address. */
async function startCluster(index: number): Promise<string> {
  // They name the brokers' ports, which are known only once those listen.
  const replies: Replies = {};
  const brokers = await Promise.all(times(shape.brokers, (n) => startBroker(n + 1, replies)));
  Object.assign(replies, adminReplies(shape, brokers, index ? `cluster-${index}` : 'cluster'));
  return `${LOOPBACK}:${brokers[0]?.port}`;
}

const bootstraps = await Promise.all(times(shape.clusters ?? 1, startCluster));
const exporters = createExporters(shape).listen(0, LOOPBACK);
await once(exporters, 'listening');

process.on('disconnect', () => process.exit());
process.send?.({
  bootstrap: bootstraps[0],
  bootstraps,
  exporters: `${LOOPBACK}:${(exporters.address() as AddressInfo).port}`,
});

import { fsyncSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Brake } from '../relay';
import { defineFault, type Stage } from './fault';
import {
  above,
  bytesOutPerSec,
  gcMsPerSec,
  handlersBusy,
  networkThreadBusy,
  produceErrors,
  produceMs,
} from './witnesses';

/** The link that `fillLink` fills: 100 Mbit/s. */
export const LINK_BYTES_PER_SEC = 12_500_000;

const onBroker = (broker: number, partitions: number) =>
  Array.from({ length: partitions }, () => [broker]);

async function fillTopic({ lab, options }: Stage, bytes: number): Promise<void> {
  const records = bytes / 1000;
  const seed = { topic: options.topic, clientId: 'catalog-loader', records, recordBytes: 1000 };
  await lab.clients.produce(seed).done;
}

/** The broker must gzip, at level 9, all that two (mild) or four (strong) producers send. */
export const saturateHandlers = defineFault(
  { clientId: 'log-shipper', topic: 'app-logs' },
  async (stage) => {
    const { broker, clientId, topic } = stage.options;
    const producers = stage.byStrength(2, 4);
    await stage.createTopic({
      assignment: onBroker(broker, producers),
      config: { 'compression.type': 'gzip', 'compression.gzip.level': 9 },
    });
    const properties = {
      'batch.size': stage.byStrength(30_000, 150_000),
      'max.in.flight.requests.per.connection': stage.byStrength(1, 5),
      'linger.ms': 20,
      'buffer.memory': 2_000_000,
    };
    for (let partition = 0; partition < producers; partition++) {
      const shape = { recordBytes: 1000, alphabet: 4, partitions: [partition] };
      stage.run(stage.lab.clients.produce({ topic, clientId, properties, ...shape }));
    }
    return above(0.5, handlersBusy(stage.lab.broker(broker)));
  },
);

/** Small fetches, back to back, on 8 (mild) or 32 (strong) sockets of one network thread. */
export const saturateNetworkThreads = defineFault(
  { clientId: 'edge-cache', topic: 'feature-flags' },
  async (stage) => {
    const { clientId, topic } = stage.options;
    const node = stage.lab.broker(stage.options.broker);
    await stage.createTopic();
    await fillTopic(stage, 1000);
    const shape = { port: node.port('CLIENT'), sockets: stage.byStrength(8, 32), pipelined: 16 };
    stage.run(stage.lab.clients.flood({ request: 'fetch', topic, clientId, ...shape }));
    return above(0.5, networkThreadBusy(node));
  },
);

async function measureFsyncMs(dir: string): Promise<number> {
  const file = await open(join(dir, 'fsync-probe'), 'w');
  const timesMs = [];
  for (let round = 0; round < 21; round++) {
    await file.write('probe');
    const startedMs = performance.now();
    fsyncSync(file.fd);
    timesMs.push(performance.now() - startedMs);
  }
  await file.close();
  return timesMs.sort((a, b) => a - b)[10] ?? NaN;
}

/**
 * With `flush.messages=1`, a request waits for an fsync on each of its partitions. It gets enough of
 * them to take about 25 ms on one connection (mild), or 45 ms on each of three (strong).
 */
export const slowStorage = defineFault(
  { clientId: 'ledger-writer', topic: 'ledger' },
  async (stage) => {
    const { broker, clientId, topic } = stage.options;
    const node = stage.lab.broker(broker);
    const wanted = stage.byStrength(25, 45) / (await measureFsyncMs(stage.lab.dir));
    const partitions = Math.min(Math.ceil(wanted), stage.byStrength(150, 270));
    await stage.createTopic({
      assignment: onBroker(broker, partitions),
      config: { 'flush.messages': 1 },
    });
    const shape = { port: node.port('CLIENT'), sockets: stage.byStrength(1, 3), partitions };
    stage.run(stage.lab.clients.flood({ request: 'produce', topic, clientId, ...shape }));
    return above(5, produceMs(node, 'Local'));
  },
);

/** Full collections, forced through Jolokia, for about 20 % (mild) or 45 % (strong) of the time. */
export const pressGc = defineFault({ clientId: '', topic: '' }, async (stage) => {
  const node = stage.lab.broker(stage.options.broker);
  const share = stage.byStrength(0.2, 0.45);
  stage.repeat(async (pause) => {
    const startedMs = performance.now();
    await node.jolokia.execute('java.lang:type=Memory', 'gc');
    await pause((performance.now() - startedMs) * (1 / share - 1));
  });
  return above(50, gcMsPerSec(node));
});

/** One wire that all connections share. */
function sharedLink(bytesPerSec: number): Brake {
  const slackMs = 50;
  let freeAtMs = 0;
  return () => async (bytes) => {
    const nowMs = performance.now();
    freeAtMs = Math.max(freeAtMs, nowMs - slackMs) + (1000 * bytes) / bytesPerSec;
    if (freeAtMs > nowMs) await sleep(freeAtMs - nowMs);
  };
}

/** Consumers behind a 100 Mbit/s relay ask for 90 % (mild) or 200 % (strong) of it. */
export const fillLink = defineFault(
  { clientId: 'catalog-mirror', topic: 'catalog' },
  async (stage) => {
    const { broker, clientId, topic } = stage.options;
    const replyBytes = 500_000;
    await stage.createTopic();
    await fillTopic(stage, replyBytes);
    const { port, relay } = await stage.lab.openClientRelay(broker, sharedLink(LINK_BYTES_PER_SEC));
    stage.onStop(() => relay.close());
    const requestsPerSec = (stage.byStrength(0.9, 2) * LINK_BYTES_PER_SEC) / replyBytes;
    const shape = { port, sockets: 4, requestsPerSec };
    stage.run(stage.lab.clients.flood({ request: 'fetch', topic, clientId, ...shape }));
    return above(LINK_BYTES_PER_SEC / 2, bytesOutPerSec(stage.lab.broker(broker)));
  },
);

/** The topic refuses 8 (mild) or 50 (strong) records a second as too large. */
export const failRequests = defineFault(
  { clientId: 'invoice-renderer', topic: 'invoices' },
  async (stage) => {
    const { broker, clientId, topic } = stage.options;
    await stage.createTopic({ config: { 'max.message.bytes': 10_000 } });
    stage.run(
      stage.lab.clients.produce({
        topic,
        clientId,
        recordBytes: 20_000,
        recordsPerSec: stage.byStrength(8, 50),
        properties: { 'enable.idempotence': false, 'linger.ms': 0 },
      }),
    );
    return above(0, produceErrors(stage.lab.broker(broker), 'MESSAGE_TOO_LARGE'));
  },
);

import { MIB } from '../tools';
import { defineFault, type Stage } from './fault';
import { throttles } from './witnesses';

type QuotaKey = 'producer_byte_rate' | 'consumer_byte_rate' | 'request_percentage';

const RECORD_BYTES = 2000;
const LARGE_BATCHES = { 'batch.size': 128 * 1024, 'linger.ms': 20 };

async function setQuota(stage: Stage, key: QuotaKey, limit: number): Promise<void> {
  const entity = { clientId: stage.options.clientId };
  await stage.lab.admin.setQuota(entity, { [key]: limit });
  stage.onStop(() => stage.lab.admin.setQuota(entity, { [key]: null }));
}

function produce(stage: Stage, clientId: string, bytes: { perSec?: number; total?: number }) {
  return stage.lab.clients.produce({
    topic: stage.options.topic,
    clientId,
    recordBytes: RECORD_BYTES,
    recordsPerSec: bytes.perSec && bytes.perSec / RECORD_BYTES,
    records: bytes.total && Math.floor(bytes.total / RECORD_BYTES),
    properties: LARGE_BATCHES,
  });
}

/** A producer offers 15 MiB/s at a quota of 5 MiB/s (mild) or 1 MiB/s (strong). */
export const throttleProducer = defineFault(
  { clientId: 'checkout', topic: 'checkout-events' },
  async (stage) => {
    const { broker, clientId } = stage.options;
    await stage.createTopic();
    await setQuota(stage, 'producer_byte_rate', stage.byStrength(5 * MIB, MIB));
    stage.run(produce(stage, clientId, { perSec: 15 * MIB }));
    return throttles(stage.lab.broker(broker), 'Produce', clientId);
  },
);

/** A consumer reads a growing backlog at a quota of 1 MiB/s (mild) or 256 KiB/s (strong). */
export const throttleConsumer = defineFault(
  { clientId: 'warehouse-export', topic: 'order-history' },
  async (stage) => {
    const { broker, clientId, topic } = stage.options;
    const quota = stage.byStrength(MIB, MIB / 4);
    await stage.createTopic();
    await setQuota(stage, 'consumer_byte_rate', quota);
    await produce(stage, 'order-archiver', { total: 20 * quota }).done;
    stage.run(produce(stage, 'order-archiver', { perSec: 1.5 * quota }));
    stage.run(stage.lab.clients.consume({ topic, clientId, group: clientId }));
    return throttles(stage.lab.broker(broker), 'Fetch', clientId);
  },
);

/** One-record produces on 40 sockets, at a `request_percentage` of 10 (mild) or 3 (strong). */
export const throttleRequests = defineFault(
  { clientId: 'sensor-gateway', topic: 'sensor-readings' },
  async (stage) => {
    const { clientId, topic } = stage.options;
    const node = stage.lab.broker(stage.options.broker);
    await stage.createTopic();
    await setQuota(stage, 'request_percentage', stage.byStrength(10, 3));
    const port = node.port('CLIENT');
    stage.run(stage.lab.clients.flood({ request: 'produce', port, topic, clientId, sockets: 40 }));
    return throttles(node, 'Request', clientId);
  },
);

/** Harmless: a quiet client sends 30 MiB (mild) or 45 MiB (strong) at once, at a 5 MiB/s quota. */
export const burstWithinAllowance = defineFault(
  { clientId: 'price-import', topic: 'price-lists' },
  async (stage) => {
    await stage.createTopic();
    await setQuota(stage, 'producer_byte_rate', 5 * MIB);
    const burst = produce(stage, stage.options.clientId, { total: stage.byStrength(30, 45) * MIB });
    stage.run(burst);
    return async () => (await burst.progress()).records > 0;
  },
);

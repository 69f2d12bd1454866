import type { StartFault, Strength } from '@/e2e/lab/faults/fault';
import { pressGc, saturateHandlers } from '@/e2e/lab/faults/overload';
import { flapFollower, slowFollower } from '@/e2e/lab/faults/replication';
import { throttleProducer } from '@/e2e/lab/faults/throttling';
import type { Lab } from '@/e2e/lab/lab';
import { MIB } from '@/e2e/lab/tools';

/** Half of all page views are of the home page, which makes its partition hot. */
const PAGES = Array.from({ length: 60 }, (_, index) => (index % 2 ? 'home' : `product-${index}`));

/** The everyday traffic of a small web shop. It runs until the lab stops. */
export async function openShop({ admin, clients }: Lab): Promise<void> {
  await admin.setQuota(
    { clientId: null },
    { producer_byte_rate: 50 * MIB, consumer_byte_rate: 100 * MIB, request_percentage: 400 },
  );
  await admin.setQuota({ clientId: 'storefront' }, { producer_byte_rate: MIB });
  await admin.setQuota({ clientId: 'analytics' }, { consumer_byte_rate: 2 * MIB });
  const topics = { orders: 3, payments: 3, 'stock-levels': 3, 'page-views': 6 };
  for (const [topic, partitions] of Object.entries(topics)) {
    await admin.createTopic(topic, { partitions });
  }

  const write = (clientId: string, topic: string, recordsPerSec: number, recordBytes: number) =>
    clients.produce({
      clientId,
      topic,
      recordsPerSec,
      recordBytes,
      ...(topic === 'page-views' ? { keys: PAGES } : { partitions: [0, 1, 2] }),
      properties: { 'linger.ms': clientId === 'inventory-sync' ? 0 : 250 },
    });
  write('storefront', 'page-views', 240, 400);
  write('checkout', 'orders', 30, 1200);
  write('payment-gateway', 'payments', 24, 600);
  write('inventory-sync', 'stock-levels', 60, 200);

  const read = (clientId: string, topic: string, recordsPerSec?: number) =>
    clients.consume({ clientId, topic, group: clientId, recordsPerSec });
  read('fulfilment', 'orders');
  read('fraud-check', 'payments');
  read('analytics', 'page-views');
  // Slower than its topic, so that one group lags.
  read('search-indexer', 'stock-levels', 50);
}

export interface Episode {
  title: string;
  fault: StartFault;
  broker: number;
  strength: Strength;
  seconds: number;
}

/** What befalls the shop, in order. */
export const EPISODES: Episode[] = [
  {
    title: 'Broker 3 flaps in and out of the ISR',
    fault: flapFollower,
    broker: 3,
    strength: 'strong',
    seconds: 42,
  },
  {
    title: 'log-shipper saturates the handlers of broker 2',
    fault: saturateHandlers,
    broker: 2,
    strength: 'strong',
    seconds: 24,
  },
  {
    title: 'Broker 1 spends its time in GC',
    fault: pressGc,
    broker: 1,
    strength: 'strong',
    seconds: 22,
  },
  {
    title: 'Broker 2 replicates slowly',
    fault: slowFollower,
    broker: 2,
    strength: 'mild',
    seconds: 20,
  },
  {
    title: 'checkout is throttled at 5 MiB/s',
    fault: throttleProducer,
    broker: 1,
    strength: 'mild',
    seconds: 90,
  },
];

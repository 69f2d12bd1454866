import type { Metric } from '@/lib/model/mbeans';
import { Readings } from '@/lib/model/readings';
import type { Scrape } from '@/lib/model/scrape';
import type { Profile } from './targets';

const ONLY_ON_BROKERS: Metric[] = [
  'partitionCount',
  'leaderCount',
  'underReplicatedPartitions',
  'underMinIsrPartitions',
  'isrShrinks',
  'producePurgatorySize',
  'produceByteRate',
  'fetchByteRate',
];

/** A controller has request handlers and a meter of bytes too, but no replicas and no producers. */
export function profileOf(
  scrape: Scrape | null,
  hasBrokersSeries: boolean,
): Omit<Profile, 'at' | 'attempts'> {
  const all = scrape?.readings ?? [];
  const readings = Readings.from(all);
  const has = (metric: Metric) => readings.has(metric);
  const isBroker =
    hasBrokersSeries ||
    ONLY_ON_BROKERS.some(has) ||
    all.some(
      ({ metric, tags, value }) => tags.request === 'Produce' || (metric === 'bytesIn' && value),
    );
  const isController = has('activeController') || has('offlinePartitions');
  const [id, otherId] = new Set(readings.of('nodeStartMillis').map(({ tags }) => tags.id));
  const hasHandlers = [...all, ...(scrape?.oneMinuteRates ?? [])].some(({ metric }) =>
    ['handlerIdleNanos', 'bytesIn'].includes(metric),
  );
  return {
    role: isBroker ? 'broker' : isController ? 'controller' : hasHandlers ? 'either' : null,
    ownId: id && /^\d+$/.test(id) && !otherId ? Number(id) : null,
    startMs: readings.value('startTimeMillis'),
    metrics: new Set(all.map(({ metric }) => metric)).size,
  };
}

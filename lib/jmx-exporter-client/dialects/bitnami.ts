import { type DialectTable, entriesOf, fixedLabel, lowerName, named } from './dialect';

/** Bitnami folds a collector's name into the series' name, so only known ones can be read. */
const COLLECTORS = [
  'G1 Young Generation',
  'G1 Old Generation',
  'G1 Concurrent GC',
  'Copy',
  'MarkSweepCompact',
  'PS Scavenge',
  'PS MarkSweep',
  'ParNew',
  'ConcurrentMarkSweep',
  'ZGC Pauses',
  'ZGC Minor Pauses',
  'ZGC Major Pauses',
  'Shenandoah Pauses',
];

export const bitnami: DialectTable = {
  dialect: 'bitnami',
  quoted: true,
  entries: entriesOf((bean) => {
    const { metric, domain, type, name, stem, attribute, fixedTag } = bean;
    const plain = named(lowerName(stem, attribute), { where: fixedLabel(bean) });
    if (metric === 'gcMillis') {
      return COLLECTORS.map((collector) =>
        named(lowerName(stem, attribute, collector), { tags: { collector } }),
      );
    }
    if (domain === 'java.lang' || attribute === 'queue-size') return plain;
    if (domain === 'kafka.log' || (attribute !== 'Count' && attribute !== 'Value')) return null;
    if (domain !== 'kafka.server' || type === 'ReplicaFetcherManager') return plain;
    if (fixedTag) return named(lowerName(stem, fixedTag[1], attribute));
    const total = named(lowerName(domain, type, 'total', name, attribute));
    return type === 'BrokerTopicMetrics' && !name?.startsWith('Replication')
      ? [total, plain]
      : total;
  }),
};

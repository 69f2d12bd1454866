import { COLLECTORS } from './collectors';
import { type DialectTable, entriesOf, fixedLabel, lowerName, named } from './dialect';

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

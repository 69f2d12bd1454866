import { type DialectTable, entriesOf, fixedLabel, lowerName, named, quantileOf } from './dialect';

/** It reads Kafka's registries, not JMX: meters become counters, and histograms summaries. */
export const strimziReporter: DialectTable = {
  dialect: 'strimzi-reporter',
  quoted: false,
  entries: entriesOf((bean) => {
    const { metric, domain, name, stem, attribute } = bean;
    if (domain === 'java.lang') return null;
    if (!name) return named(lowerName(stem, attribute));
    const quantile = quantileOf(bean);
    if (quantile) return named(stem, { where: { quantile } });
    if (attribute === 'Value') return named(stem, { where: fixedLabel(bean) });
    if (attribute === 'Count')
      return named(`${stem}_${name.endsWith('TimeMs') ? 'count' : 'total'}`);
    const dividedBy = metric === 'logFlushMean' ? 'logFlushCount' : 'requestTimeCount';
    return named(`${stem}_sum`, { dividedBy });
  }),
};

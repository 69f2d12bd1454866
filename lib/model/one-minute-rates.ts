import type { Metric } from './mbeans';
import { formatList } from './units';

const FIGURES: [string, Metric[]][] = [
  ['handler idle', ['handlerIdleNanos', 'brokerHandlerIdleNanos', 'controllerHandlerIdleNanos']],
  ['traffic', ['bytesIn', 'bytesOut', 'messagesIn', 'produceBatches']],
  ['replication traffic', ['replicationBytesIn', 'replicationBytesOut']],
  ['request rates', ['requests']],
  ['errors', ['requestErrors']],
  ['ISR changes', ['isrShrinks', 'isrExpands']],
  ['log flushes', ['logFlushCount']],
  ['blocked acceptors', ['acceptorBlockedNanos']],
];

/** Such as "handler idle and traffic only as one-minute rates, which lag…", to follow "gives". */
export function describeOneMinuteRates(metrics: Metric[]): string {
  const figures = FIGURES.filter(([, own]) => own.some((metric) => metrics.includes(metric)));
  const names =
    formatList(
      figures.map(([name]) => name),
      FIGURES.length,
    ) || 'some figures';
  return `${names} only as one-minute rates, which lag: a change takes a minute or two to show in full`;
}

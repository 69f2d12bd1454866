import { uniq } from 'es-toolkit';
import type { Metric } from '@/lib/model/mbeans';
import { REQUEST_TYPES } from '@/lib/model/requests';
import type { FixedName } from './fixed-names';

/** How each unit is written at the end of a name. One in braces, such as `{request}`, is not. */
const UNITS = { none: [], ms: ['milliseconds'], s: ['seconds'], bytes: ['bytes', 'by'] };

/**
 * Every way in which an instrument's name reaches Prometheus: as it is, or with underscores, its
 * unit and `_total`. A `total` of the name's own moves behind the unit, or stays before it.
 */
function spellings(instrument: string, unit: keyof typeof UNITS): string[] {
  const stems = [instrument, instrument.replaceAll('.', '_')].flatMap((name) => [
    name,
    name.replace(/[._]total$/, ''),
  ]);
  const names = stems.flatMap((stem) =>
    ['', ...UNITS[unit].map((word) => `_${word}`)].flatMap((end) => [
      `${stem}${end}`,
      `${stem}${end}_total`,
    ]),
  );
  return uniq(names);
}

const row = (
  metric: Metric,
  instruments: string | string[],
  unit: keyof typeof UNITS = 'none',
  more: Partial<FixedName> = {},
): FixedName => ({
  metric,
  names: uniq([instruments].flat().flatMap((instrument) => spellings(instrument, unit))),
  dialect: 'opentelemetry',
  ...more,
});

/** The jmx-metrics jar writes a label's value in lower case, and its successors as Kafka does. */
const eitherCase = (value: string) => [value, value.toLowerCase()];

const requestTimes = REQUEST_TYPES.flatMap((request) =>
  eitherCase(request).flatMap((type) => {
    const more = { where: { type }, tags: { request, phase: 'Total' } };
    return [
      // Whatever its name and unit say, this is the histogram's Count.
      row('requestTimeCount', 'kafka.request.time.total', 'ms', more),
      row('requestTimeMean', 'kafka.request.time.avg', 'ms', more),
      row('requestTimeP50', 'kafka.request.time.50p', 'ms', more),
      row('requestTimeP99', 'kafka.request.time.99p', 'ms', more),
    ];
  }),
);

/** The Kafka definitions of the Java agent, the JMX scraper and the jmx-metrics jar. */
const KAFKA = [
  ...requestTimes,
  ...['direction', 'state'].flatMap((label) => [
    row('bytesIn', 'kafka.network.io', 'bytes', { where: { [label]: 'in' } }),
    row('bytesOut', 'kafka.network.io', 'bytes', { where: { [label]: 'out' } }),
  ]),
  row('messagesIn', 'kafka.message.count'),
  row('produceBatches', 'kafka.request.count', 'none', { where: { type: 'produce' } }),
  row('requestQueueSize', 'kafka.request.queue'),
  ...eitherCase('Produce').map((type) =>
    row('producePurgatorySize', 'kafka.purgatory.size', 'none', { where: { type } }),
  ),
  row('partitionCount', 'kafka.partition.count'),
  row('offlinePartitions', 'kafka.partition.offline'),
  row('underReplicatedPartitions', [
    'kafka.partition.under_replicated',
    ...eitherCase('kafka.partition.underReplicated'),
  ]),
  row('isrShrinks', 'kafka.isr.operation.count', 'none', { where: { operation: 'shrink' } }),
  row('isrExpands', 'kafka.isr.operation.count', 'none', { where: { operation: 'expand' } }),
  row('activeController', 'kafka.controller.active.count'),
  row(
    'logFlushCount',
    [...eitherCase('kafka.logs.flush.Count'), 'kafka.logs.flush.time.count'],
    'ms',
  ),
  row('logFlushP99', 'kafka.logs.flush.time.99p', 'ms'),
];

/** Any Java program may have these, so they do not show a broker that OpenTelemetry reads. */
const JVM = [
  row('gcMillis', 'jvm.gc.collections.elapsed', 'ms'),
  {
    metric: 'gcMillis',
    names: spellings('jvm.gc.duration', 's').map((name) => `${name}_sum`),
    factor: 1000,
  } as const,
  row('heapUsedBytes', 'jvm.memory.heap.used', 'bytes'),
  row('heapMaxBytes', 'jvm.memory.heap.max', 'bytes'),
  row('cpuNanos', 'jvm.cpu.time', 's', { factor: 1e9 }),
  row('processors', 'jvm.cpu.count'),
].map((each) => ({ ...each, dialect: undefined }));

export const OPENTELEMETRY_NAMES: FixedName[] = [...KAFKA, ...JVM];

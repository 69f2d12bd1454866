import type { Dialect } from '@/lib/model/scrape';
import type { Family } from './families';

const IDLE = 'kafka_server_kafkarequesthandlerpool_requesthandleravgidlepercent';
const REPLICAS = 'kafka_server_replicamanager';
const MUTED = 'kafka_server_produce_queue_size';
const IDLE_PERCENT = 'kafka_network_socketserver_networkprocessoravgidle_percent';
const TOTALS = [`${REPLICAS}_isrshrinks_total`, 'kafka_server_brokertopicmetrics_bytesin_total'];

/** A page is in the first style of which it has some of `has` and none of `lacks`. */
const STYLES: { dialect: Dialect; has: string[]; lacks?: string[] }[] = [
  { dialect: 'no-rules', has: ['kafka_server_ReplicaManager_Value', `${REPLICAS}_value`] },
  { dialect: 'bitnami', has: [`${REPLICAS}_total_leadercount_value`] },
  { dialect: 'confluent', has: [IDLE, `${REPLICAS}_isrshrinkspersec`] },
  { dialect: 'strimzi', has: [IDLE_PERCENT], lacks: [MUTED] },
  { dialect: 'example-2_0_0', has: TOTALS, lacks: [MUTED, IDLE_PERCENT] },
  { dialect: 'example-kraft', has: TOTALS, lacks: [IDLE_PERCENT] },
];

export const STYLE_NAMES = STYLES.flatMap(({ has, lacks = [] }) => [...has, ...lacks]);

export const isJmxExporter = (families: Family[]): boolean =>
  families.some(({ name }) => name.startsWith('jmx_'));

/** It reads Kafka's registries, not JMX: it names no MBean, gives sums, and keeps `PerSec` in a counter's name. */
export const isReporter = (families: Family[]): boolean =>
  families.some(({ name }) => name === `${IDLE}_total` || /^kafka_\w+timems_sum$/.test(name)) &&
  !families.some(({ name, help }) => help ?? name.startsWith('jmx_'));

/** A label for people, and a sign that the rules have changed. `read` are the families that give Kafka's metrics. */
export function dialectOf(all: Family[], read: Family[]): Dialect {
  if (isReporter(all)) return 'strimzi-reporter';
  // Rules added for OpenTelemetry have our names, and may give all that is read.
  const program = all.find(({ name, dialect }) => dialect && name.startsWith('kafka'))?.dialect;
  if (program && !isJmxExporter(all)) return program;
  if (read.length > 0 && read.every(({ isOurs }) => isOurs)) return 'brakelight';
  const names = new Set(all.map(({ name }) => name));
  const isThere = (name: string) => names.has(name);
  const style = STYLES.find(({ has, lacks = [] }) => has.some(isThere) && !lacks.some(isThere));
  return style?.dialect ?? 'custom';
}

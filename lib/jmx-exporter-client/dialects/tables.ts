import { bitnami } from './bitnami';
import { brakelight } from './brakelight';
import { confluent } from './confluent';
import type { DialectTable, Entry } from './dialect';
import { example200, exampleKraft, strimzi } from './exporter-examples';
import { noRules } from './no-rules';
import { strimziReporter } from './strimzi-reporter';

/** Of dialects that explain a page equally well, the earliest is taken. */
export const STOCK_TABLES: DialectTable[] = [
  confluent,
  example200,
  strimzi,
  exampleKraft,
  bitnami,
  strimziReporter,
  noRules,
];

export const TABLES = [...STOCK_TABLES, brakelight];

const heap = { area: 'heap' };

/** What the exporter's Java agent and Strimzi's reporter say of their own JVM, whatever the rules. */
export const AGENT_ENTRIES: Entry[] = [
  { metric: 'gcMillis', names: ['jvm_gc_collection_seconds_sum'], factor: 1000 },
  {
    metric: 'heapUsedBytes',
    names: ['jvm_memory_used_bytes', 'jvm_memory_bytes_used'],
    where: heap,
  },
  { metric: 'heapMaxBytes', names: ['jvm_memory_max_bytes', 'jvm_memory_bytes_max'], where: heap },
  { metric: 'cpuNanos', names: ['process_cpu_seconds_total'], factor: 1e9 },
  { metric: 'startTimeMillis', names: ['process_start_time_seconds'], factor: 1000 },
];

/** Series about the exporter itself. */
export const STATUS_NAMES = {
  build: 'jmx_exporter_build_info',
  error: 'jmx_scrape_error',
  reloads: 'jmx_config_reload_success_total',
  startedAt: 'process_start_time_seconds',
};

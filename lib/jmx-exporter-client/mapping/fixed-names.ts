import type { Metric } from '@/lib/model/mbeans';
import type { Dialect, Tags } from '@/lib/model/scrape';

/** A series that a program names by itself, with no rule file to read and no MBean in its name. */
export interface FixedName {
  metric: Metric;
  /** Each spelling of the series' name. */
  names: string[];
  /** Labels that must have these values; null means absent. */
  where?: Record<string, string | null>;
  /** Tags that no label of the same name gives. */
  tags?: Tags;
  /** Turns the value into the MBean's unit. */
  factor?: number;
  /** The program that the name gives away. */
  dialect?: Dialect;
}

const heap = { area: 'heap' };

/** What the exporter's Java agent and Strimzi's reporter say of their own JVM, whatever the rules. */
export const AGENT_NAMES: FixedName[] = [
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
  /** Always there when our quota rule is, so it proves that rule while no client has a sensor. */
  quotaRule: 'brakelight_request_exempt_request_time',
};

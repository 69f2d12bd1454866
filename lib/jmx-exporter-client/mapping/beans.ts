import { groupBy } from 'es-toolkit';
import { countOf, MBEANS, type Metric } from '@/lib/model/mbeans';
import { REQUEST_PHASES, type RequestPhase } from '@/lib/model/requests';
import type { TagName } from '@/lib/model/signal-row';
import { type BeanParts, METRICS, partsOf } from '../metrics';
import { squash } from '../safe-name';

/** What a series holds of its metric: its value, its meter's one-minute rate, or its histogram's sum. */
export type Form = 'value' | 'rate' | 'sum';

export interface Read {
  metric: Metric;
  form: Form;
  attribute: string;
}

/** An MBean that Brakelight reads, or many that differ only in their tags. */
export interface Bean extends Omit<BeanParts, 'attribute'> {
  /** The first three are Yammer metrics, whose `name` says what is measured. Else the attribute does. */
  kind: 'gauge' | 'meter' | 'histogram' | 'plain';
  phase: RequestPhase | undefined;
  tags: TagName[];
  /** By the squashed attribute. */
  reads: Map<string, Read[]>;
}

const RATES = ['OneMinuteRate', 'FiveMinuteRate', 'FifteenMinuteRate', 'MeanRate'];
const PERCENTILES = [50, 75, 95, 98, 99, 999].map((rank) => `${rank}thPercentile`);

/** All that an exporter finds on such a bean, whether Brakelight reads it or not. */
export const ATTRIBUTES: Record<Bean['kind'], string[]> = {
  gauge: ['Value'],
  meter: ['Count', ...RATES],
  histogram: ['Count', 'Mean', 'Min', 'Max', 'StdDev', ...PERCENTILES, ...RATES],
  plain: [],
};

/** Where rules fold a garbage collector's name into the series' name, only these can be read. */
export const COLLECTORS = [
  ...['G1 Young Generation', 'G1 Old Generation', 'G1 Concurrent GC'],
  ...['PS Scavenge', 'PS MarkSweep', 'ParNew', 'ConcurrentMarkSweep', 'MarkSweepCompact', 'Copy'],
  ...['ZGC Pauses', 'ZGC Minor Pauses', 'ZGC Major Pauses', 'Shenandoah Pauses'],
];

function kindOf(metrics: Metric[], name: string | undefined): Bean['kind'] {
  if (!name) return 'plain';
  if (metrics.some((metric) => MBEANS[metric].attribute === 'Value')) return 'gauge';
  return name.endsWith('TimeMs') ? 'histogram' : 'meter';
}

function readsOf(metric: Metric, kind: Bean['kind']): Read[] {
  const reads: Read[] = [{ metric, form: 'value', attribute: MBEANS[metric].attribute }];
  if (kind === 'meter') reads.push({ metric, form: 'rate', attribute: 'OneMinuteRate' });
  // No MBean has it, but Strimzi's reporter gives it in place of the mean.
  if (countOf(metric)) reads.push({ metric, form: 'sum', attribute: 'Sum' });
  return reads;
}

export const BEANS: Bean[] = Object.values(
  groupBy(METRICS, (metric) => MBEANS[metric].objectName),
).flatMap((metrics) => {
  const { domain, type, name, fixedTags } = partsOf(metrics[0] as Metric);
  const kind = kindOf(metrics, name);
  const reads = metrics.flatMap((metric) => readsOf(metric, kind));
  const tags = new Set(metrics.flatMap((metric) => MBEANS[metric].tags));
  return (tags.delete('phase') ? REQUEST_PHASES : [undefined]).map((phase) => ({
    domain,
    type,
    name: phase ? name?.replace('*', phase) : name,
    fixedTags,
    kind,
    phase,
    tags: [...tags],
    reads: new Map(Object.entries(groupBy(reads, ({ attribute }) => squash(attribute)))),
  }));
});

const KEY_OF_TAG: Partial<Record<TagName, string>> = { clientId: 'client-id', collector: 'name' };

/** The tag's key in an object name. */
export const keyOfTag = (tag: TagName): string => KEY_OF_TAG[tag] ?? tag;

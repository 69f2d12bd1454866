// What a server's own config says that its scrape jobs do to series.
import { parse } from 'yaml';
import { z } from 'zod';
import { METRICS, QUOTA_SENSORS } from '@/lib/jmx-exporter-client/metrics';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Readings } from '@/lib/model/readings';
import type { TagName } from '@/lib/model/signal-row';

/** The tags without which series fall together, as exporters spell them. */
const SPELLINGS: [TagName, string[]][] = [
  ['clientId', ['client_id', 'clientid', 'clientId']],
  ['user', ['user']],
  ['topic', ['topic']],
  ['request', ['request']],
  ['error', ['error']],
  ['listener', ['listener']],
  ['networkProcessor', ['networkprocessor', 'networkProcessor', 'network_processor']],
];
const READ_LABELS = [
  ...SPELLINGS.flatMap(([, each]) => each),
  'type',
  'name',
  'attribute',
  'quantile',
];
const USAGE = /byte_rate|mutation_rate|request_time|(?<=accept_)rate/;

/** Null for what only Go can read. */
function compile(regex: string): RegExp | null {
  try {
    const plain = regex.replaceAll('(?i)', '').replaceAll('(?i:', '(?:');
    return new RegExp(`^(?:${plain})$`, plain === regex ? '' : 'i');
  } catch {
    return null;
  }
}

const ruleSchema = z.object({
  action: z.string().toLowerCase().default('replace'),
  regex: z.coerce.string().default('.*').transform(compile),
  source_labels: z.array(z.string()).default([]),
});
const configSchema = z.object({
  scrape_configs: z.array(
    z.object({ job_name: z.string(), metric_relabel_configs: z.array(ruleSchema).default([]) }),
  ),
});

export type RelabelRule = z.output<typeof ruleSchema>;

/** The `metric_relabel_configs` of each job. */
export function relabelRulesIn(yaml: string): Map<string, RelabelRule[]> {
  try {
    const { scrape_configs: jobs } = configSchema.parse(parse(yaml, { logLevel: 'error' }));
    return new Map(jobs.map((job) => [job.job_name, job.metric_relabel_configs]));
  } catch {
    return new Map();
  }
}

const sifts = ({ action }: RelabelRule) => action === 'drop' || action === 'keep';
const rejects = ({ action, regex }: RelabelRule, text: string) =>
  regex?.test(text) === action.endsWith('drop');

/** The labels that the rules remove and that no reading has, with the metrics that this spoils. */
export function removedLabels(rules: RelabelRule[], readings: Readings) {
  const removing = rules.filter(({ action }) => action === 'labeldrop' || action === 'labelkeep');
  return SPELLINGS.flatMap(([tag, spellings]): { label: string; metrics: Metric[] }[] => {
    const label = spellings.find((each) => removing.some((rule) => rejects(rule, each)));
    if (!label || [...readings.columns.values()].some(({ tags }) => tags.some((each) => each[tag])))
      return [];
    return [{ label, metrics: METRICS.filter((metric) => MBEANS[metric].tags.includes(tag)) }];
  });
}

/** The labels by whose values the rules drop some of a metric's series. */
export const siftedLabels = (rules: RelabelRule[]): string[] =>
  READ_LABELS.filter((label) =>
    rules.some((rule) => sifts(rule) && rule.source_labels.includes(label)),
  );

/** Whether the rules may keep a quota's usage, of which these are the names, and drop its delay. */
export function mayDropDelays(rules: RelabelRule[], names: Iterable<string>): boolean {
  return rules.filter(sifts).some((rule) => {
    const on = rule.source_labels.join();
    if (on !== '__name__' || !rule.regex) return /__name__|attribute/.test(on);
    return [...names]
      .filter((name) => USAGE.test(name))
      .some((name) => rejects(rule, name.replace(USAGE, 'throttle_time')));
  });
}

/** The per-client metrics that are among these scraped names, and that the rules drop by name. */
export function droppedOfClients(rules: RelabelRule[], scraped: Iterable<string>): Metric[] {
  const byName = rules.filter((rule) => sifts(rule) && rule.source_labels.join() === '__name__');

  const dropped = [...scraped].filter((name) => byName.some((rule) => rejects(rule, name)));
  return QUOTA_SENSORS.flatMap(({ quotaType, usage, throttle }) =>
    [usage, throttle].filter((metric) => {
      const ending = `${quotaType}_${MBEANS[metric].attribute.replace('-', '_')}`;
      return dropped.some((name) => name.toLowerCase().endsWith(ending));
    }),
  );
}

import { DEFAULT_LIMITS, type Limits, type MetricsAccess } from '@/lib/model/cluster-settings';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import type { Metric } from '@/lib/model/mbeans';
import type { Scrape, Tags } from '@/lib/model/scrape';
import { createMetricsReader, type MetricsReader } from '../metrics-reader';

interface ReaderOptions {
  access?: Partial<MetricsAccess>;
  limits?: Partial<Limits>;
  rules?: ExporterRules;
}

export const readerOf = (
  url: string,
  { access, limits, rules }: ReaderOptions = {},
): MetricsReader =>
  createMetricsReader({
    url,
    rules,
    access: { tls: null, basicAuth: null, bearerToken: null, ...access },
    limits: { ...DEFAULT_LIMITS, ...limits },
  });

export async function scrapeOf(reader: MetricsReader): Promise<Scrape> {
  const { outcome } = await reader.read();
  if (!outcome.ok) throw new Error(`${outcome.failure.code}: ${outcome.failure.message}`);
  return outcome.value;
}

export async function readOnce(url: string, options?: ReaderOptions) {
  const reader = readerOf(url, options);
  const { outcome } = await reader.read();
  await reader.close();
  return outcome;
}

export async function failureOf(url: string, options?: ReaderOptions) {
  const outcome = await readOnce(url, options);
  if (outcome.ok) throw new Error(`${url} was read as ${outcome.value.dialect}.`);
  return outcome.failure;
}

export const tagsText = (tags: Tags): string => JSON.stringify(Object.entries(tags).sort());

/** Of the reading with exactly these tags. */
export const valueOf = ({ readings }: Pick<Scrape, 'readings'>, metric: Metric, tags: Tags = {}) =>
  readings.find((each) => each.metric === metric && tagsText(each.tags) === tagsText(tags))?.value;

import type { Metric } from '@/lib/model/mbeans';
import type { Reading, Tags } from '@/lib/model/scrape';

/** One scrape, by metric. */
export interface Readings {
  of(metric: Metric): readonly Reading[];
  /** The value of a metric that has one series. */
  value(metric: Metric): number | null;
  /** Values by key. Those that share a key are added up; a key of undefined leaves one out. */
  totals(metric: Metric, keyOf: (tags: Tags) => string | undefined): Map<string, number>;
}

export function indexReadings(all: readonly Reading[]): Readings {
  const byMetric = new Map<Metric, Reading[]>();
  for (const reading of all) {
    const list = byMetric.get(reading.metric);
    if (list) list.push(reading);
    else byMetric.set(reading.metric, [reading]);
  }
  const of = (metric: Metric) => byMetric.get(metric) ?? [];
  return {
    of,
    value: (metric) => of(metric)[0]?.value ?? null,
    totals(metric, keyOf) {
      const totals = new Map<string, number>();
      for (const { tags, value } of of(metric)) {
        const key = keyOf(tags);
        if (key !== undefined && value !== null) totals.set(key, (totals.get(key) ?? 0) + value);
      }
      return totals;
    },
  };
}

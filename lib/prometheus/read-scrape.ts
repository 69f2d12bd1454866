import { union } from 'es-toolkit';
import { omitQuietClients } from '@/lib/jmx-exporter-client/quiet-clients';
import { ScrapeError } from '@/lib/jmx-exporter-client/scrape-error';
import type { MappedSeries } from '@/lib/jmx-exporter-client/series-mapper';
import type { Limits } from '@/lib/model/cluster-settings';
import type { Metric } from '@/lib/model/mbeans';
import { failed, type Outcome, succeeded } from '@/lib/model/outcome';
import { type Indexed, listed, Readings } from '@/lib/model/readings';
import type { Scrape } from '@/lib/model/scrape';
import type { TargetSeries } from './catalog';
import { createNanRestorer } from './missing-nan';
import { droppedOfClients, mayDropDelays, type RelabelRule, removedLabels } from './scrape-jobs';
import { NO_SAMPLE, type Scraped } from './scrapes';
import { nameOf, type Target } from './targets';

/** Of series that have fallen together, Prometheus keeps any one, which would pass for the whole. */
function without<T extends Pick<Indexed, 'readings' | 'dropped'>>(spoiled: Metric[], found: T): T {
  if (spoiled.length === 0) return found;
  const kept = [...found.readings.columns].filter(([metric]) => !spoiled.includes(metric));
  const readings = new Readings(new Map(kept));
  return { ...found, readings, dropped: union(found.dropped, spoiled) };
}

type ReadScrape = (series: TargetSeries, scrape: Scraped) => Outcome<Scrape>;

/** Turns the samples of one scrape into what an exporter's page would have given. */
export function createScrapeReader(
  limits: Limits,
  storesNan: boolean,
  rulesOf: (target: Target) => RelabelRule[],
  scrapedNames: () => Iterable<string>,
): ReadScrape {
  const restoreNan = storesNan ? null : createNanRestorer();
  /** Each scrape is read at once, so one pair of lists serves them all. */
  const series: MappedSeries[] = [];
  let values = new Float64Array();
  return (owner, { values: stored }) => {
    const { target, list, names, read } = owner;
    if (values.length < list.length) values = new Float64Array(2 * list.length);
    let count = 0;
    for (let index = 0; index < list.length; index++) {
      const value = stored?.[index] ?? NO_SAMPLE;
      // Where NaN is not stored, it marks the end of a series.
      if (value === NO_SAMPLE || (!storesNan && Number.isNaN(value))) continue;
      series[count] = list[index] as MappedSeries;
      values[count++] = value;
    }
    series.length = count;
    try {
      const mapped = read(series, values);
      const rules = rulesOf(target);
      const removed = removedLabels(rules, mapped.readings);
      owner.removedLabels = removed.map(({ label }) => label);
      // Without this, dropped clients would look like a cluster that has no quota.
      const unstored = (rules.length > 0 ? droppedOfClients(rules, scrapedNames()) : []).filter(
        (metric) => !mapped.readings.has(metric),
      );
      const found = without(
        [...removed.flatMap(({ metrics }) => metrics), ...unstored],
        restoreNan?.(mapped, mayDropDelays(rules, names)) ?? mapped,
      );
      return succeeded(listed({ ...found, ...omitQuietClients(found.readings, limits), bytes: 0 }));
    } catch (error) {
      if (!(error instanceof ScrapeError)) throw error;
      return failed(error.code, `Prometheus's target ${nameOf(target)} ${error.message}`);
    }
  };
}

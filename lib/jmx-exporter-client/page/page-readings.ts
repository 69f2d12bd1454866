import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Reading } from '@/lib/model/scrape';
import type { DialectTable } from '../dialects/dialect';
import type { Family, Meaning } from './families';
import type { Page } from './page-scanner';

export interface PageReadings {
  readings: Reading[];
  /** Metrics whose series on this page cannot be trusted. They have no readings. */
  mangled: Set<Metric>;
  /** The last table that gave each metric's readings. */
  sources: Map<Metric, DialectTable | null>;
}

/** Home-made rules often give a stock name to another attribute, such as a rate for a count. */
function holdsAnotherAttribute(family: Family, attribute: string | undefined): boolean {
  if (attribute === undefined || attribute.endsWith('thPercentile')) return false;
  return !family.candidates.some(({ entry }) => MBEANS[entry.metric].attribute.endsWith(attribute));
}

/** The same mistake where no HELP line tells of it: an idle share in place of nanoseconds. */
const isShareForNanos = (metric: Metric, value: number) =>
  value > 0 && value < 3 && metric.endsWith('IdleNanos');

/** Where two of the tables give the same reading, the earlier one wins. Null is the agent's. */
export function readingsOf(page: Page, tables: (DialectTable | null)[]): PageReadings {
  const mangled = new Set<Metric>();
  const misnamed = new Set<Metric>();
  const sources = new Map<Metric, DialectTable | null>();
  const readings = new Map<string, Reading>();
  const sums: [Reading, Metric][] = [];

  for (const table of tables) {
    const earlier = new Set(sources.keys());
    const add = ({ entry, tags, key }: Meaning, value: number) => {
      const { metric, factor = 1, dividedBy } = entry;
      if (earlier.has(metric) && (table === null || readings.has(key))) return;
      const reading = {
        metric,
        tags,
        value: Number.isFinite(value * factor) ? value * factor : null,
      };
      const before = readings.size;
      // Two series for one reading mean that a rule has lost a tag.
      if (readings.set(key, reading).size === before) mangled.add(metric);
      if (isShareForNanos(metric, value)) mangled.add(metric);
      if (dividedBy) sums.push([reading, dividedBy]);
      sources.set(metric, table);
    };
    for (const [family, { series, values, attribute }] of page) {
      if (!family.candidates.some((candidate) => candidate.table === table)) continue;
      const isForeign = holdsAnotherAttribute(family, attribute);
      series.forEach(({ meanings }, index) => {
        for (const meaning of meanings) {
          if (meaning.table !== table) continue;
          if (isForeign) misnamed.add(meaning.entry.metric);
          else add(meaning, values[index] ?? NaN);
        }
      });
    }
  }

  for (const [sum, counter] of sums) {
    const count = readings.get(counter + JSON.stringify(sum.tags))?.value;
    if (count == null) mangled.add(sum.metric);
    else if (sum.value !== null) sum.value = count > 0 ? sum.value / count : 0;
  }
  for (const metric of misnamed) if (!sources.has(metric)) mangled.add(metric);
  for (const metric of mangled) sources.delete(metric);
  const all = [...readings.values()];
  const trusted = mangled.size > 0 ? all.filter(({ metric }) => !mangled.has(metric)) : all;
  return { readings: trusted, mangled, sources };
}

import { LRUCache } from 'lru-cache';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import { type Indexed, sameSeries } from '@/lib/model/readings';
import { parseHelp, SOME_PERCENTILE } from './mapping/bean-text';
import { familiesFor, type Family, isOfUse, type Meanings } from './page/families';
import { type Findings, interpretPage } from './page/interpret-page';
import type { Page } from './page/page-scanner';
import { createPlanner } from './page/reading-plan';
import { withoutSuffix } from './safe-name';
import { type Keys, plainKey } from './tags';

type Labels = Readonly<Record<string, string>>;

/** What a series may mean. Work it out once, and keep it for all of the series' samples. */
export interface MappedSeries {
  family: Family;
  series: Meanings;
}

export interface SeriesMapper {
  /** Whether series of this name are worth asking for. */
  wants(name: string): boolean;
  /** `target` holds the labels that Prometheus added, as on `up`. Null if the series is of no use. */
  map(name: string, labels: Labels, target?: Labels): MappedSeries | null;
  /**
   * For one node: turns the samples of one scrape into its findings, or throws a `ScrapeError`.
   * It is quick while the same series come in the same order.
   */
  createReader(): (series: readonly MappedSeries[], values: ArrayLike<number>) => Indexed<Findings>;
}

interface Options {
  rules?: ExporterRules | null;
  /** HELP texts by family, as far as they are known. */
  help?: ReadonlyMap<string, string>;
}

/** A cluster's brokers have mostly the same series, which are then mapped and kept once. */
const mapped = new LRUCache<string, MappedSeries>({ max: 20_000 });

/** Where the exporter's label has the name of a target's, Prometheus puts `exported_` before it. */
function ownLabels(labels: Labels, target: Labels): Keys {
  const own = Object.entries(labels)
    .filter(([key, value]) => key !== '__name__' && target[key] !== value)
    .sort(([a], [b]) => a.length - b.length);
  return new Map(own.map(([key, value]) => [plainKey(key.replace(/^(exported_)+/, '')), value]));
}

function helpOf(name: string, texts: Options['help']) {
  const help = parseHelp(texts?.get(name) ?? texts?.get(withoutSuffix(name)) ?? '');
  const rank = /^\d+(?=thPercentile)/.exec(help?.attribute ?? '')?.[0];
  // Relabelling may have dropped the percentile that HELP is about, and left a count in its family.
  return rank && help && !name.includes(rank) ? { ...help, attribute: SOME_PERCENTILE } : help;
}

/** Brokers mostly have the same series of a family. With one list, they share what is planned from it. */
const lastLists = new WeakMap<Family, Meanings[]>();

function sharedList(family: Family, series: Meanings[]): Meanings[] {
  const last = lastLists.get(family);
  if (last && sameSeries(last, series)) return last;
  lastLists.set(family, series);
  return series;
}

/** Where each family's series stand in the list. */
function byFamily(all: readonly MappedSeries[]) {
  const families = new Map<Family, { series: Meanings[]; places: number[] }>();
  all.forEach(({ family, series }, place) => {
    let own = families.get(family);
    if (!own) families.set(family, (own = { series: [], places: [] }));
    own.series.push(series);
    own.places.push(place);
  });
  return Array.from(families, ([family, { series, places }]) => ({
    family,
    places,
    samples: { series: sharedList(family, series), values: new Float64Array(places.length) },
  }));
}

/** Maps series that do not come as a page, such as those of a Prometheus. */
export function createSeriesMapper({ rules, help }: Options = {}): SeriesMapper {
  const families = familiesFor(rules);
  const wanted = new Map<string, Family>();
  const familyOf = (name: string) => {
    const family = wanted.get(name) ?? families.describe(name, helpOf(name, help));
    if (family) wanted.set(name, family);
    return family;
  };
  return {
    wants: (name) => familyOf(name) !== undefined,
    map(name, labels, target = {}) {
      const family = familyOf(name);
      if (!family) return null;
      const own = ownLabels(labels, target);
      const key = JSON.stringify([name, ...own]);
      const known = mapped.get(key);
      if (known?.family === family) return isOfUse(known.series) ? known : null;
      const found = { family, series: families.meaningsIn(family, own) };
      mapped.set(key, found);
      return isOfUse(found.series) ? found : null;
    },
    createReader() {
      const planner = createPlanner();
      let last = { all: [] as readonly MappedSeries[], families: byFamily([]) };
      return (all, values) => {
        if (!sameSeries(all, last.all)) last = { all: [...all], families: byFamily(all) };
        const page: Page = new Map();
        for (const { family, places, samples } of last.families) {
          for (let index = 0; index < places.length; index++)
            samples.values[index] = values[places[index] as number] ?? NaN;
          page.set(family, samples);
        }
        return interpretPage(page, planner(page, { rules: families.rules, isWhole: false }));
      };
    },
  };
}

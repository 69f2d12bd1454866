import { groupBy, meanBy, sum, sumBy } from 'es-toolkit';
import { readingValue } from '@/lib/jmx-exporter-client/metrics';
import type { MappedSeries, SeriesMapper } from '@/lib/jmx-exporter-client/series-mapper';
import type { LabelMatcher } from '@/lib/model/label-matcher';
import type { TimeRange } from '@/lib/model/time-range';
import type { Session } from './api';
import { hashOf, type Labels, labelsKey } from './matrix';
import { createNameFilters } from './name-filters';
import { NO_SAMPLE, type Scraped, type Scrapes } from './scrapes';
import type { SplitReads, Wanted } from './split-reads';
import { bestMatch, distinctPlaces, oneOf, placeOf, type Target } from './targets';

/** A reply's size, which also bounds what Prometheus holds in memory for it. */
const BYTES = { aQuery: 4e6, aSeries: 300, aSample: 28 };
const USUAL_SERIES_A_TARGET = 3000;
const OWNERS = 4096;
const USELESS = -1;

/** A target's series, each mapped once. */
export interface TargetSeries {
  target: Target;
  list: MappedSeries[];
  /** Those that its latest scrape had lost to relabelling. */
  removedLabels: string[];
  names: Set<string>;
  read: ReturnType<SeriesMapper['createReader']>;
}

export interface SampleOrder {
  names: string[];
  selector: LabelMatcher[];
  /** Those to read. */
  targets: Target[];
  /** Of these and of their neighbours, which a query may match as well. */
  scrapes: Map<Target, Scrapes>;
  range: TimeRange;
  intervalMs: number;
}

/** Keeps a second replica's samples out of a reply. */
function withoutTwins(wanted: Target[], all: Target[]): LabelMatcher[] {
  const places = groupBy(wanted, ({ labels }) => placeOf(labels));
  const twins = all.filter((each) => !wanted.includes(each) && places[placeOf(each.labels)]);
  return Object.keys(wanted[0]?.labels ?? {})
    .filter((label) => twins.length > 0 && /replica|cluster/.test(label))
    .map((label) => oneOf(label, [...wanted.map(({ labels }) => labels[label] ?? ''), '']));
}

/** Knows each series that has been read, and files its samples under the target's scrapes. */
export function createCatalog(mapper: SeriesMapper, read: SplitReads) {
  /** A series' owner and its place in the owner's list, as one number each, since there are so many. */
  const known = new Map<number, number>();
  let owners: TargetSeries[] = [];
  /** By key, as a target that a survey has missed is found again as a new one. */
  const byTarget = new Map<string, TargetSeries>();
  let unused = 0;
  /** A long read would otherwise leave several windows of samples waiting for the garbage collector. */
  let spare: Float64Array[] = [];
  const filters = createNameFilters(mapper);
  const seriesAName = new Map<string, number>();

  function seriesOf(target: Target): TargetSeries {
    let series = byTarget.get(target.key);
    if (!series) {
      series = {
        target,
        list: [],
        removedLabels: [],
        names: new Set(),
        read: mapper.createReader(),
      };
      byTarget.set(target.key, series);
      owners.push(series);
    }
    return series;
  }

  function enter(labels: Labels, target: Target): number {
    const name = labels.__name__ ?? '';
    const mapped = mapper.map(name, labels, target.labels);
    filters.note(labels, target.labels, mapped !== null);
    const owner = seriesOf(target);
    owner.names.add(name);
    if (!mapped) return USELESS;

    return (owner.list.push(mapped) - 1) * OWNERS + owners.indexOf(owner);
  }

  function store(scrape: Scraped, index: number, value: number, size: number) {
    let { values } = scrape;
    if (!values || index >= values.length) {
      const reused = values ? undefined : spare.pop();
      const fits = reused && reused.length >= size;
      const grown = fits ? reused : new Float64Array(values ? Math.ceil(size * 1.25) : size);
      grown.fill(NO_SAMPLE);
      if (values) grown.set(values);
      values = scrape.values = grown;
    }
    values[index] = Number.isFinite(value) ? value : (readingValue(value) ?? NaN);
  }

  const sizeOf = (target: Target) => byTarget.get(target.key)?.list.length || USUAL_SERIES_A_TARGET;

  async function readSamples(session: Session, order: SampleOrder): Promise<void> {
    const { names, selector, targets, scrapes, range, intervalMs } = order;
    const all = [...scrapes.keys()];
    const byPlace = groupBy(all, ({ labels }) => placeOf(labels));
    const wanted = new Set(targets);
    for (const target of targets) seriesOf(target).target = target;
    const samples = (range.to - range.from) / intervalMs + 1;
    const mostSeries = BYTES.aQuery / (BYTES.aSeries + BYTES.aSample * samples);
    const usual = USUAL_SERIES_A_TARGET / names.length;
    const weightOf = (some: string[]) => sumBy(some, (name) => seriesAName.get(name) ?? usual);
    const growth = Math.max(1, meanBy(targets, sizeOf) / weightOf(names));
    const seriesIn = (some: Pick<Wanted, 'names' | 'places'>) =>
      some.places.length * weightOf(some.names) * growth;
    const fresh = new Map<string, number>();
    let seen = 0;

    function find(id: number, labelsOf: () => Labels): number {
      const labels = labelsOf();
      const sortedId = hashOf(Buffer.from(labelsKey(labels)));
      let entry = known.get(sortedId);
      if (entry === undefined) {
        const target = bestMatch(labels, byPlace[placeOf(labels)] ?? [], (each) => each.labels);
        if (!target || !wanted.has(target)) return USELESS;
        entry = enter(labels, target);
        const name = labels.__name__ ?? '';
        if (entry !== USELESS) fresh.set(name, (fresh.get(name) ?? 0) + 1);
      }
      known.set(sortedId, entry).set(id, entry);
      return entry;
    }

    const sink = (id: number, labelsOf: () => Labels) => {
      const entry = known.get(id) ?? find(id, labelsOf);
      const owner = entry === USELESS ? undefined : owners[entry % OWNERS];
      const own = owner && wanted.has(owner.target) && scrapes.get(owner.target);
      if (!own) return null;
      seen++;
      const index = Math.floor(entry / OWNERS);
      return (at: number, value: number) => store(own.at(at), index, value, owner.list.length);
    };

    const places = distinctPlaces(targets);
    const matchers = [...selector, ...withoutTwins(targets, all)];
    for (const group of filters.groupsOf(names)) {
      const perPlace = seriesIn({ names: group.names, places: places.slice(0, 1) });
      const placesAQuery = Math.max(1, Math.floor(mostSeries / perPlace));
      for (let start = 0; start < places.length; start += placesAQuery) {
        const some = {
          names: group.names,
          places: places.slice(start, start + placesAQuery),
          matchers: [...matchers, ...group.matchers],
        };
        await read(session, some, range, sink, seriesIn);
      }
    }
    for (const name of names) {
      const added = (fresh.get(name) ?? 0) / Math.max(1, places.length);
      const before = seriesAName.get(name) ?? 0;
      seriesAName.set(name, Math.max(before, added, 0.1));
    }
    unused = sum(owners.map(({ list }) => list.length)) - seen;
  }

  return {
    readSamples,
    seriesOf,
    /** Lets go of the samples. With `willReadOn`, their room is kept for the next ones. */
    release(scrapes: Scraped[], willReadOn: boolean): void {
      spare = willReadOn ? scrapes.flatMap(({ values }) => (values ? [values] : [])) : [];
      for (const scrape of scrapes) scrape.values = null;
    },
    /** Clients and pods come and go. Samples that are held stay readable through their `TargetSeries`. */
    forgetUnused(): void {
      if (unused < Math.max(2000, known.size / 3) && owners.length < OWNERS / 2) return;
      known.clear();
      byTarget.clear();
      owners = [];
      unused = 0;
    },
  };
}

import { groupBy, sortBy, uniq, uniqBy } from 'es-toolkit';
import type { LabelMatcher } from '@/lib/model/label-matcher';
import type { TimeRange } from '@/lib/model/time-range';
import { type Session, TooLarge } from './api';
import type { Labels } from './matrix';
import { Scrapes } from './scrapes';
import { halves, type SplitReads } from './split-reads';
import {
  agreement,
  bestMatch,
  distinctPlaces,
  oneOf,
  placeOf,
  placesOf,
  type Target,
  targetLabels,
} from './targets';

/** Only a broker has these. */
const BROKER_ANCHOR =
  /replica.?manager(?!.*(isr|producer))|^kafka.partition.(count|under.?replicated)/i;
/** A controller has these too. Each has one series, or a few, on a node. */
const NODE_ANCHOR = /handler.*idle|active.?controller/i;
const OF_ANY_JVM =
  /^(jvm|jmx|process|java)|java.?lang|^brakelight_(memory|runtime|operating|garbage)/i;
const MOST_ANCHORS = 60;
const PLACES_A_QUERY = 100;

export const hasBrokersSeries = ({ anchors }: Target): boolean =>
  anchors.some((name) => BROKER_ANCHOR.test(name));

/** Asks in halves for as long as the server refuses for size. */
async function inHalves<T>(list: T[], ask: (some: T[]) => Promise<Labels[]>): Promise<Labels[]> {
  if (list.length === 0) return [];
  try {
    if (list.length <= PLACES_A_QUERY) return await ask(list);
  } catch (error) {
    if (!(error instanceof TooLarge) || list.length === 1) throw error;
  }
  let found: Labels[] = [];
  for (const half of halves(list)) found = found.concat(await inHalves(half, ask));
  return found;
}

/** Series that only Kafka's own processes have: the cheapest kind that there is. */
export async function findAnchors(
  session: Session,
  names: string[],
  selector: LabelMatcher[],
  range: TimeRange,
): Promise<Labels[]> {
  const isCheap = (name: string) => BROKER_ANCHOR.test(name) || NODE_ANCHOR.test(name);
  const others = names.filter((name) => !isCheap(name) && !OF_ANY_JVM.test(name));
  for (const kind of [names.filter(isCheap), others.slice(0, MOST_ANCHORS)]) {
    const found = await inHalves(kind, (some) =>
      session.series([oneOf('__name__', some), ...selector], range),
    );
    if (found.length > 0) return found;
  }
  return [];
}

/** The targets that have Kafka's series. Those in `known` keep their identity. */
export async function findTargets(
  session: Session,
  anchors: Labels[],
  range: TimeRange,
  known: readonly Target[],
): Promise<Target[]> {
  // Without the selector, which may name a label that only the exporter's own series have.
  const ups = groupBy(
    await inHalves(uniqBy(anchors, placeOf), (places) =>
      session.series([oneOf('__name__', ['up']), ...placesOf(places)], range),
    ),
    placeOf,
  );
  const found = anchors.map((series) => {
    const up = bestMatch(series, ups[placeOf(series)] ?? [], (each) => each);
    const labels = targetLabels(series, up);
    return { labels, up, key: JSON.stringify(labels), name: series.__name__ ?? '' };
  });
  const neighbours = groupBy(found, ({ labels }) => placeOf(labels));
  const size = (labels: Labels) => Object.keys(labels).length;
  // A rule may add a label, such as the broker's id, to only some of a process's series.
  const whole = found.map((part) => {
    const more = neighbours[placeOf(part.labels)]?.find(
      ({ labels, up }) =>
        up === part.up &&
        size(labels) > size(part.labels) &&
        agreement(labels, part.labels) === size(part.labels),
    );
    return { ...(more ?? part), name: part.name };
  });
  const before = new Map(known.map((target) => [target.key, target]));
  return Object.entries(groupBy(whole, ({ key }) => key)).map(([key, series]) => {
    const counts = groupBy(series, ({ name }) => name);
    const anchors = sortBy(
      Object.keys(counts).map((name) => ({ name })),
      [({ name }) => Number(!BROKER_ANCHOR.test(name)), ({ name }) => counts[name]?.length],
    ).map(({ name }) => name);
    const target = before.get(key) ?? { key, labels: series[0]?.labels ?? {}, anchors };
    return Object.assign(target, { anchors });
  });
}

/** When each target was scraped, and whether that worked. */
export async function readScrapeTimes(
  session: Session,
  read: SplitReads,
  targets: Target[],
  range: TimeRange,
): Promise<Map<Target, Scrapes>> {
  const all = new Map(targets.map((target) => [target, new Scrapes()]));
  const byPlace = groupBy(targets, ({ labels }) => placeOf(labels));
  // Two, since the rules may have changed within the range.
  const anchors = uniq(targets.flatMap((target) => target.anchors.slice(0, 2)));
  const wanted = {
    names: ['up', 'scrape_duration_seconds', ...anchors],
    places: distinctPlaces(targets),
    matchers: [],
  };
  await read(
    session,
    wanted,
    range,
    (_, labelsOf) => {
      const series = labelsOf();
      const near = byPlace[placeOf(series)] ?? [];
      const name = series.__name__ ?? '';
      const best = bestMatch(series, near, ({ labels }) => labels);
      if (!best) return null;
      const score = agreement(best.labels, series);
      const owners = anchors.includes(name)
        ? [best]
        : near.filter(({ labels }) => agreement(labels, series) === score);
      const lists = owners.flatMap((owner) => all.get(owner) ?? []);
      return (at, value) => {
        // VictoriaMetrics gives the mark of a series' end as NaN.
        if (Number.isNaN(value)) return;
        for (const scrapes of lists) {
          const scrape = scrapes.at(at);
          if (name === 'up') scrape.isDown = value === 0;
          else if (name === 'scrape_duration_seconds') scrape.durationMs = value * 1000;
          else scrape.isGood = true;
        }
      };
    },
    ({ names, places }) => names.length * places.length,
  );
  return all;
}

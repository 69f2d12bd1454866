import type { Tags } from '@/lib/model/scrape';
import type { Meaning, Way } from '../mapping/trace';
import type { Family, Meanings } from './families';
import type { Page } from './page-scanner';

/** The series of one family that give one metric in one way. */
export interface Part {
  family: Family;
  way: Way;
  /** Where each meaning's value stands among the family's. */
  places: number[];
  meanings: Meaning[];
  tags: Tags[];
  /** No two have the same tags. */
  isDistinct: boolean;
  hasStrays: boolean;
}

const partOf = (family: Family, way: Way, places: number[], meanings: Meaning[]): Part => ({
  family,
  way,
  places,
  meanings,
  tags: meanings.map(({ tags }) => tags),
  isDistinct: new Set(meanings.map(({ key }) => key)).size === meanings.length,
  hasStrays: meanings.some(({ strays }) => strays?.length),
});

export function keeping(part: Part, isKept: (meaning: Meaning) => boolean): Part {
  const kept = part.meanings.map(isKept);
  if (kept.every(Boolean)) return part;
  const only = (_: unknown, index: number) => kept[index];
  return partOf(part.family, part.way, part.places.filter(only), part.meanings.filter(only));
}

type MeaningsOf = (series: Meanings) => Meaning[];

function partsOfFamily(family: Family, series: readonly Meanings[], meaningsOf: MeaningsOf) {
  const hasQuantiles = series.some(({ hasQuantile }) => hasQuantile);
  type Gathered = Map<Way, Pick<Part, 'places' | 'meanings'>>;
  // A topic's meter and the broker's often come from two rules, so each is judged by itself.
  const ofTopics: Gathered = new Map();
  const others: Gathered = new Map();
  series.forEach((each, place) => {
    for (const meaning of meaningsOf(each)) {
      const { way, tags } = meaning;
      if ((way.ifQuantiles ?? hasQuantiles) !== hasQuantiles) continue;
      const own = tags.topic ? ofTopics : others;
      let part = own.get(way);
      if (!part) own.set(way, (part = { places: [], meanings: [] }));
      part.places.push(place);
      part.meanings.push(meaning);
    }
  });
  return [...others, ...ofTopics].map(([way, { places, meanings }]) =>
    partOf(family, way, places, meanings),
  );
}

/** When clients come and go, the other families keep their lists of series, and so their parts. */
function partsBy(meaningsOf: MeaningsOf): (page: Page) => Part[] {
  const known = new WeakMap<readonly Meanings[], Part[]>();
  return (page) =>
    [...page].flatMap(([family, { series }]) => {
      const parts = known.get(series) ?? partsOfFamily(family, series, meaningsOf);
      known.set(series, parts);
      return parts;
    });
}

export const inferredParts = partsBy((series) => series.inferred);
export const unquotedParts = partsBy((series) => series.unquoted ?? series.inferred);
export const ruledParts = partsBy((series) => series.byRules ?? []);

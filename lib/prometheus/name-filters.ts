import { groupBy } from '@/lib/analysis/group-by';
import type { SeriesMapper } from '@/lib/jmx-exporter-client/series-mapper';
import type { LabelMatcher } from '@/lib/model/label-matcher';
import type { Labels } from './matrix';
import { noneOf } from './targets';

/** Labels with a fixed set of values, most of which are not read. */
const SIFTED = ['request', 'quantile', 'attribute', 'aggregate'];
const MOST_EXAMPLES = 50;
/** Fewer values are not worth a query of their own. */
const FEWEST_LEFT_OUT = 4;

interface Family {
  /** By label: the values that only useless series have had, and those that a useful one has had. */
  useless: Map<string, Set<string>>;
  useful: Map<string, Set<string>>;
  examples: Map<string, { labels: Labels; target: Labels }>;
  matchers: LabelMatcher[] | null;
}

/**
 * Stock rules give each of 80 kinds of request its percentiles, of which a twentieth is read. This
 * learns which label values never matter. It only ever excludes, so a new value is still read.
 */
export function createNameFilters(mapper: SeriesMapper) {
  const families = new Map<string, Family>();

  function matchersOf(name: string, { useless, useful, examples }: Family): LabelMatcher[] {
    const matchers: LabelMatcher[] = [];
    let leftOut = 0;
    for (const [label, seen] of useless) {
      const neverMatters = (value: string) =>
        !useful.get(label)?.has(value) &&
        [...examples.values()].every(
          ({ labels, target }) => !mapper.map(name, { ...labels, [label]: value }, target),
        );
      const values = examples.size > 0 ? [...seen].filter(neverMatters).sort() : [];
      if (values.length > 0) matchers.push(noneOf(label, values));
      leftOut += values.length;
    }
    return leftOut >= FEWEST_LEFT_OUT ? matchers : [];
  }

  return {
    note(labels: Labels, target: Labels, isUseful: boolean): void {
      const name = labels.__name__ ?? '';
      const present = SIFTED.filter((label) => labels[label] && !(label in target));
      if (present.length === 0) return;
      const family: Family = families.get(name) ?? {
        useless: new Map(),
        useful: new Map(),
        examples: new Map(),
        matchers: null,
      };
      families.set(name, family);
      // A request that has had no error yet may have one later.
      const sets = isUseful || 'error' in labels ? family.useful : family.useless;
      for (const label of present) {
        const values = sets.get(label) ?? new Set();
        const value = labels[label] ?? '';
        if (values.has(value)) continue;
        sets.set(label, values.add(value));
        family.matchers = null;
        if (isUseful && family.examples.size < MOST_EXAMPLES) {
          family.examples.set(`${label}=${value}`, { labels, target });
        }
      }
    },

    /** The names, by the matchers that each can be asked with. */
    groupsOf(names: string[]): { names: string[]; matchers: LabelMatcher[] }[] {
      const sifted = names.map((name) => {
        const family = families.get(name);
        return { name, matchers: family ? (family.matchers ??= matchersOf(name, family)) : [] };
      });
      return [...groupBy(sifted, ({ matchers }) => JSON.stringify(matchers)).values()].map(
        (group) => ({ names: group.map(({ name }) => name), matchers: group[0].matchers }),
      );
    },
  };
}

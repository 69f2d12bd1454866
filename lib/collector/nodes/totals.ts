import { memoize } from 'es-toolkit';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import { type Column, ifPossible, sameSeries } from '@/lib/model/readings';
import type { Tags } from '@/lib/model/scrape';

/** The key of a series without tags, such as a broker's total beside those of its topics. */
export const WHOLE = '';

export const pairKey = (first = '', second = ''): string => `${first} ${second}`;
export const splitPair = (key: string) => key.split(' ') as [string, string];

/** What tells a metric's series apart. The versions of a request are added up. */
export const keyOfSeries = memoize((metric: Metric): ((tags: Tags) => string) => {
  const [first, second] = MBEANS[metric].tags.filter((tag) => tag !== 'version');
  if (!first) return () => WHOLE;
  return second ? (tags) => pairKey(tags[first], tags[second]) : (tags) => tags[first] ?? WHOLE;
});

/** Where each key's value stands. It serves every poll that has the same series. */
export interface Slots {
  keys: readonly string[];
  byKey: ReadonlyMap<string, number>;
  /** The series that it was made for. */
  tags?: readonly Tags[];
  /** Each one's slot, if some share one. */
  shared?: readonly number[];
}

const slotsFor = (keys: readonly string[]): Slots => {
  const byKey = new Map<string, number>();
  for (const key of keys) if (!byKey.has(key)) byKey.set(key, byKey.size);
  const shared = byKey.size < keys.length ? keys.map((key) => byKey.get(key) ?? 0) : undefined;
  return { keys: shared ? [...byKey.keys()] : keys, byKey, tags: undefined, shared };
};

/** One metric's values by key. NaN stands for a series that has no usable value. */
export class Totals {
  static readonly NONE = new Totals(slotsFor([]), new Float64Array());

  private constructor(
    readonly slots: Slots,
    private readonly values: Float64Array,
  ) {}

  static of(metric: Metric, { tags, values }: Column, before?: Totals): Totals {
    if (tags.length === 0) return Totals.NONE;
    const known = before?.slots;
    const slots =
      known?.tags && sameSeries(known.tags, tags) ? known : slotsFor(tags.map(keyOfSeries(metric)));
    slots.tags = tags;
    if (!slots.shared) return new Totals(slots, values);
    const sums = new Float64Array(slots.keys.length);
    slots.shared.forEach((slot, index) => {
      const others = tags[index]?.version === undefined ? 0 : (sums[slot] as number);
      sums[slot] = others + ifPossible(values[index] as number);
    });
    return new Totals(slots, sums);
  }

  get size(): number {
    return this.values.length;
  }

  get keys(): readonly string[] {
    return this.slots.keys;
  }

  has(key: string): boolean {
    return this.slots.byKey.has(key);
  }

  get(key: string): number | undefined {
    return this.at(this.slots.byKey.get(key));
  }

  at(slot: number | undefined): number | undefined {
    return slot === undefined ? undefined : ifPossible(this.values[slot] as number);
  }

  map(change: (value: number, key: string) => number): Totals {
    const values = this.values.map((value, slot) =>
      change(ifPossible(value), this.keys[slot] as string),
    );
    return new Totals(this.slots, values);
  }

  /** With NaN under the keys that only the other has. */
  withKeysOf(other: Totals): Totals {
    const lacking = other.slots === this.slots ? [] : other.keys.filter((key) => !this.has(key));
    if (lacking.length === 0) return this;
    const values = new Float64Array(this.size + lacking.length).fill(NaN);
    values.set(this.values);
    return new Totals(slotsFor(this.keys.concat(lacking)), values);
  }
}

import type { Metric } from './mbeans';
import type { Reading, Scrape, Tags } from './scrape';

/** One metric's series. Pages that have the same series share `tags`, so a poll adds only numbers. */
export interface Column {
  tags: readonly Tags[];
  /** NaN where a `Reading` has null. */
  values: Float64Array;
}

const NO_SERIES: Column = { tags: [], values: new Float64Array() };

/** Readers give the largest number for an infinite one, which a recording could not hold. */
export const ifPossible = (value: number): number =>
  value >= 0 && value < Number.MAX_VALUE ? value : NaN;

const listOf = (metric: Metric, { tags, values }: Column, check = (value: number) => value) =>
  tags.map((each, index): Reading => {
    const value = values[index] as number;
    return { metric, tags: each, value: Number.isNaN(value) ? null : check(value) };
  });

/** One scrape, by metric. */
export class Readings {
  constructor(
    readonly columns: ReadonlyMap<Metric, Column>,
    private all?: Reading[],
  ) {}

  static from(all: Reading[]): Readings {
    const lists = new Map<Metric, Reading[]>();
    for (const reading of all) {
      const list = lists.get(reading.metric);
      if (list) list.push(reading);
      else lists.set(reading.metric, [reading]);
    }
    const columns = new Map<Metric, Column>();
    lists.forEach((list, metric) => {
      const values = new Float64Array(list.length);
      list.forEach(({ value }, index) => (values[index] = value ?? NaN));
      columns.set(metric, { tags: list.map(({ tags }) => tags), values });
    });
    return new Readings(columns, all);
  }

  has(metric: Metric): boolean {
    return this.columns.has(metric);
  }

  column(metric: Metric): Column {
    return this.columns.get(metric) ?? NO_SERIES;
  }

  /** The value of a metric that has one series. */
  value(metric: Metric): number | null {
    const value = ifPossible(this.column(metric).values[0] ?? NaN);
    return Number.isNaN(value) ? null : value;
  }

  /** For a metric with few series. NaN stands for a value that no broker could report. */
  of(metric: Metric): Reading[] {
    return listOf(metric, this.column(metric), ifPossible);
  }

  list(): Reading[] {
    return (this.all ??= [...this.columns].flatMap(([metric, column]) => listOf(metric, column)));
  }
}

/** The form in which a poll works on a scrape, or on a part of one. */
export type Indexed<T = Scrape> = Omit<T, 'readings'> & { readings: Readings };
type Listed = Pick<Scrape, 'readings'>;

const INDEXED = Symbol('indexed');

/** One getter for all: V8 keeps getters among its old objects, where a closure would pin the readings. */
const LISTED_ON_DEMAND = {
  enumerable: true,
  get(this: { [INDEXED]: Indexed }) {
    return this[INDEXED].readings.list();
  },
};

/** Its list of readings is made when it is first asked for, which a poll never does. */
export function listed<T extends { readings: Readings }>(scrape: T): Omit<T, 'readings'> & Listed {
  const { readings: _, ...rest } = scrape;
  Object.defineProperty(rest, INDEXED, { value: scrape });
  return Object.defineProperty(rest, 'readings', LISTED_ON_DEMAND) as typeof rest & Listed;
}

/** Costs nothing for a scrape that `listed` gave. A copy of one, which may differ, is indexed anew. */
export const indexed = <T extends Listed>(scrape: T & { [INDEXED]?: Indexed<T> }): Indexed<T> =>
  scrape[INDEXED] ?? { ...scrape, readings: Readings.from(scrape.readings) };

/** The series whose value is neither NaN nor 0. */
export function nonZero({ tags, values }: Column): Tags[] {
  const found: Tags[] = [];
  for (let index = 0; index < values.length; index++)
    if (ifPossible(values[index] as number)) found.push(tags[index] as Tags);
  return found;
}

/** By identity: a series that has been seen before is the same object. */
export const sameSeries = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a === b || (a.length === b.length && a.every((item, index) => item === b[index]));

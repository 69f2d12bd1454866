import { sum } from 'es-toolkit';

export const mean = (values: readonly number[]): number | null =>
  values.length ? sum(values) / values.length : null;

export function median(values: readonly number[]): number | null {
  // A typed array sorts by value without a call for each comparison.
  const sorted = new Float64Array(values).sort();
  return mean([...sorted.subarray((sorted.length - 1) >> 1, (sorted.length >> 1) + 1)]);
}

/** Leaves out what was not measured. */
export const measured = (values: readonly (number | null | undefined)[]): number[] =>
  values.filter((value) => value != null);

/** Null where none was measured. */
export function sumOfMeasured(values: readonly (number | null | undefined)[]): number | null {
  const known = measured(values);
  return known.length > 0 ? sum(known) : null;
}

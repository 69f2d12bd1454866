import { UNIT_FORMATS } from '@/lib/model/units';
import { measured } from './chart-line';
import type { Chart } from './time-chart';

/** Of a whole, for a share; else of the highest value. */
const FLAT_WITHIN = 0.05;
/** A level this near to its limit is worth seeing. */
const NEAR_LIMIT = 1.25;

function spanOf(values: number[]) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return { low, high };
}

/**
 * All that a flat chart held, such as "0" or "98% to 100%". Null for one that has to be seen: it
 * moved, its lines differ, or its level is bad or may be.
 */
export function flatLevel({ lines, unit, threshold, bad, foldsFlat }: Chart): string | null {
  const samples = lines
    .filter(({ kind }) => kind !== 'limit')
    .flatMap(({ values, extremes = [] }) => measured([...values, ...extremes]));
  if (samples.length === 0 || foldsFlat === 'never') return null;
  const { low, high } = spanOf(samples);
  if (high - low > FLAT_WITHIN * (unit === 'share' ? 1 : high)) return null;

  const limits = lines.flatMap(({ kind, values }) => (kind === 'limit' ? measured(values) : []));
  if (threshold) limits.push(threshold.value);
  const isClearOf = (limit: number) =>
    bad === 'low' ? low > limit * NEAR_LIMIT : high * NEAR_LIMIT < limit;
  function isHarmless() {
    if (limits.length > 0) return limits.every(isClearOf);
    if (high === 0) return bad !== 'low';
    return foldsFlat === 'at-any-level';
  }
  if (!isHarmless()) return null;

  const [from, to] = [low, high].map(UNIT_FORMATS[unit]);
  return from === to ? `${to}` : `${from} to ${to}`;
}

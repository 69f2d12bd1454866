import { median } from '@/lib/analysis/statistics';
import { measured, peakOf, type ChartLine } from './chart-line';

const MOST_ODD = 4;
/** A line is odd this many times further from the middle than is usual in that step… */
const TIMES_USUAL = 6;
/** …but only if that can be seen: a share of the chart's height. */
const LEAST_DISTANCE = 0.1;
/** One missed scrape is no story. */
const LEAST_MISSED_STEPS = 2;
/** A line that breaks off counts as much as one that is twice as far out as it takes. */
const ODDNESS_OF_A_GAP = 2;

/** The few lines that stray furthest from the others, on either side, or break off while those go on. */
export function oddOnesOut(lines: ChartLine[]): ChartLine[] {
  const visible = LEAST_DISTANCE * peakOf(lines.map((line) => ({ ...line, kind: 'line' })));
  const steps = (lines[0]?.values ?? []).map((_, step) => {
    const known = measured(lines.map(({ values }) => values[step] ?? null));
    const middle = median(known) ?? 0;
    const usual = median(known.map((value) => Math.abs(value - middle))) ?? 0;
    return {
      middle,
      reach: Math.max(TIMES_USUAL * usual, visible) || Infinity,
      isMostlyMeasured: known.length > lines.length / 2,
    };
  });
  function oddness({ values }: ChartLine): number {
    let [furthest, missed] = [0, 0];
    steps.forEach(({ middle, reach, isMostlyMeasured }, step) => {
      const value = values[step];
      if (value != null) furthest = Math.max(furthest, Math.abs(value - middle) / reach);
      else if (isMostlyMeasured) missed++;
    });
    return Math.max(furthest, missed >= LEAST_MISSED_STEPS ? ODDNESS_OF_A_GAP : 0);
  }
  return lines
    .map((line) => ({ line, score: oddness(line) }))
    .filter(({ score }) => score > 1)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_ODD)
    .map(({ line }) => line);
}

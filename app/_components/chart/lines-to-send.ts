import { sum } from 'es-toolkit';
import type { Values } from '@/lib/model/history';
import {
  isChosen,
  measured,
  withColors,
  worstOf,
  type BadSide,
  type ChartLine,
  type ColoredLine,
} from './chart-line';
import { oddOnesOut } from './odd-ones-out';

/** More lines than this cannot be told apart. */
const MOST_LINES = 8;

/** The rest as one line: the band that they lie in or, of bars, their sum. */
function joined(rest: ChartLine[], isAll: boolean, bad: BadSide): ChartLine {
  const eachStep = (of: (line: ChartLine) => Values, join: (known: number[]) => number | null) =>
    (rest[0]?.values ?? []).map((_, step) => {
      const known = measured(rest.map((line) => of(line)[step] ?? null));
      return known.length > 0 ? join(known) : null;
    });
  const shared = {
    label: isAll ? `All ${rest.length}` : `${rest.length} others`,
    color: 'var(--color-muted)',
  };
  const drawn = (line: ChartLine) => line.values;
  if (rest[0]?.kind === 'bar') return { ...shared, kind: 'bar', values: eachStep(drawn, sum) };
  return {
    ...shared,
    kind: 'band',
    values: eachStep(drawn, (known) => worstOf(known, 'high')),
    floor: eachStep(drawn, (known) => worstOf(known, 'low')),
    extremes: eachStep(
      (line) => line.extremes ?? line.values,
      (known) => worstOf(known, bad),
    ),
  };
}

function withBand(lines: ChartLine[], bad: BadSide, only?: string): ChartLine[] {
  const crowd = lines.filter(({ kind = 'line' }) => kind === 'line' || kind === 'bar');
  if (crowd.length <= MOST_LINES) return lines;
  const odd = oddOnesOut(crowd);
  const standsAlone = (line: ChartLine) =>
    line.named || odd.includes(line) || isChosen(line.label, only);
  const rest = crowd.filter((line) => !standsAlone(line));
  if (rest.length < 2) return lines;
  return [
    ...crowd.filter(standsAlone),
    joined(rest, rest.length === crowd.length, bad),
    ...lines.filter((line) => !crowd.includes(line)),
  ];
}

/** Four digits are more than a plot or its tooltip shows. The latest value stays as the tables have it. */
function shortened(values: Values): Values {
  const latest = values.findLastIndex((value) => value !== null);
  return values.map((value, step) => {
    if (value === null || step === latest) return value;
    return value >= 1000 ? Math.round(value) : Number(value.toPrecision(4));
  });
}

function extremeOf({ kind, values, extremes = values }: ChartLine, bad: BadSide) {
  if (kind === 'limit' || measured(values).length === 0) return null;
  return kind === 'bar' ? sum(measured(values)) : worstOf(extremes, bad);
}

/** What the browser needs of a chart's lines: few of them, short numbers, and each one's worst. */
export function linesToSend(
  lines: ChartLine[],
  { bad, only, withExtremes }: { bad: BadSide; only?: string; withExtremes: boolean },
): ColoredLine[] {
  return withColors(withBand(lines, bad, only)).map((line) => {
    const { label, color, kind, brokerId, values, floor } = line;
    const extreme = withExtremes ? extremeOf(line, bad) : null;
    return {
      label,
      color,
      kind,
      brokerId,
      values: shortened(values),
      ...(floor && { floor: shortened(floor) }),
      ...(extreme !== null && { extreme }),
    };
  });
}

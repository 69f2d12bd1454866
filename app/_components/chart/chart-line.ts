import type { Values } from '@/lib/model/history';
import { brokerColor, seriesColor } from './colors';

export interface ChartLine {
  /** Unique within its chart. */
  label: string;
  values: Values;
  /** Gives the line that broker's colour. */
  brokerId?: number;
  color?: string;
  /** Areas stack on each other, and so do bars. A limit is dashed, steps, and stays when a line is isolated. */
  kind?: 'line' | 'dashed' | 'area' | 'bar' | 'limit' | 'band';
  /** The lower edge of a band, whose `values` are the upper. */
  floor?: Values;
  /** Where `values` are means: the worst sample of each step. */
  extremes?: Values;
  /** A finding or the reader names it, so it is never lost in a band. */
  named?: boolean;
}

/** What the browser gets of a line. */
export interface ColoredLine extends Omit<ChartLine, 'extremes' | 'named'> {
  color: string;
  /** The peak or the low of the range; for bars, their total. */
  extreme?: number;
}

export type BadSide = 'high' | 'low';

export const measured = (values: Values): number[] => values.filter((value) => value !== null);

/** Null where nothing was measured. */
export function worstOf(values: Values, bad: BadSide): number | null {
  const known = measured(values);
  return known.length > 0 ? Math[bad === 'low' ? 'min' : 'max'](...known) : null;
}

export const hasData = (lines: ChartLine[]): boolean =>
  lines.some(({ kind, values }) => kind !== 'limit' && values.some((value) => value !== null));

/** A step or two may be waiting for a poll. After more, a value is no longer the present one. */
const STEPS_OF_GRACE = 2;

/** The last step in which the line was measured; -1 for none. */
export function latestOf(values: Values): { index: number; isOld: boolean } {
  const index = values.findLastIndex((value) => value !== null);
  return { index, isOld: index < values.length - 1 - STEPS_OF_GRACE };
}

export const withColors = (lines: ChartLine[]): ColoredLine[] =>
  lines.map((line, index) => {
    const fallback = line.kind === 'limit' ? 'var(--color-bad)' : seriesColor(index);
    return {
      ...line,
      color: line.color ?? (line.brokerId === undefined ? fallback : brokerColor(line.brokerId)),
    };
  });

export const isStacked = ({ kind }: ChartLine): boolean => kind === 'area' || kind === 'bar';

export function peakOf(lines: ChartLine[]): number {
  const stacked = lines.filter(isStacked);
  const totals = stacked[0]?.values.map((_, index) =>
    stacked.reduce((sum, { values }) => sum + (values[index] ?? 0), 0),
  );
  let peak = 0;
  for (const values of [totals ?? [], ...lines.map((line) => line.values)]) {
    for (const value of values) if (value !== null && value > peak) peak = value;
  }
  return peak;
}

/** In times the highest value. */
const FAR_LIMIT = 20;

/** A generous limit would flatten the usage under it, so it stays in the legend until it is chosen. */
export function withoutFarLimits(lines: ColoredLine[], chosen: string[]): ColoredLine[] {
  const farthest = FAR_LIMIT * peakOf(lines.filter(({ kind }) => kind !== 'limit')) || Infinity;
  return lines.map((line) =>
    line.kind === 'limit' && !chosen.includes(line.label)
      ? { ...line, values: line.values.map((value) => ((value ?? 0) > farthest ? null : value)) }
      : line,
  );
}

/** The bucket whose point is nearest to the moment; -1 if none is within a step of it. */
export function bucketAt(times: number[], stepMs: number, at: number): number {
  const next = times.findIndex((time) => time + stepMs / 2 >= at);
  const index = next < 0 ? times.length - 1 : next;
  return Math.abs((times[index] ?? Infinity) - at) <= stepMs ? index : -1;
}

/** `only` is the parameter of that name, with the labels that the reader has singled out. */
export const isChosen = (label: string, only = ''): boolean => `|${only}|`.includes(`|${label}|`);

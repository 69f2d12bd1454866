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
  kind?: 'line' | 'dashed' | 'area' | 'bar' | 'limit';
}

export type ColoredLine = ChartLine & { color: string };

export const withColors = (lines: ChartLine[]): ColoredLine[] =>
  lines.map((line, index) => {
    const fallback = line.kind === 'limit' ? 'var(--color-bad)' : seriesColor(index);
    return {
      ...line,
      color: line.color ?? (line.brokerId === undefined ? fallback : brokerColor(line.brokerId)),
    };
  });

const isStacked = ({ kind }: ChartLine): boolean => kind === 'area' || kind === 'bar';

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

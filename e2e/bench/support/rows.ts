import type { Bed } from './bed';

export interface Row {
  what: string;
  figure: string;
  /** Absent for a figure that is only there for comparison. */
  target?: { text: string; met: boolean };
}

export interface Options {
  /** Replaces each part's own choice of how much faster than real time the clocks run. */
  speed?: number;
  /** Less than the day that the backfill part reads, for a quick profile. */
  backfill?: string;
  /** A real scrape for the headline's brokers to serve. */
  capture?: string;
  /** Another built checkout, whose pages the browser part measures too. */
  baseline?: string;
  /** Shorter and rougher, for tuning. */
  short?: boolean;
}

export type Part = (bed: Bed, options: Options) => Promise<Row[]>;

export const figureOf = (value: number, unit: string): string =>
  `${Number(value.toPrecision(3)).toLocaleString('en')} ${unit}`.trim();

export const noted = (what: string, value: number, unit: string): Row => ({
  what,
  figure: figureOf(value, unit),
});

export const atMost = (what: string, value: number, limit: number, unit: string): Row => ({
  ...noted(what, value, unit),
  target: { text: `≤ ${figureOf(limit, unit)}`, met: value <= limit },
});

export function printTable(rows: Row[]): void {
  const header = ['Measure', 'Figure', 'Target', 'Result'];
  const lines = rows.map(({ what, figure, target }) => [
    what,
    figure,
    target?.text ?? '',
    target ? (target.met ? 'met' : 'MISSED') : '',
  ]);
  const widths = header.map((_, i) =>
    Math.max(...[header, ...lines].map((l) => l[i]?.length ?? 0)),
  );
  for (const line of [header, widths.map((width) => '-'.repeat(width)), ...lines]) {
    console.log(`| ${line.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(' | ')} |`);
  }
}

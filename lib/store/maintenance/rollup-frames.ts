import { FrameBuilder, SLOTS_PER_FRAME } from '../series/frame-format';
import { formatOf, KINDS, type Kind } from '../series/kinds';
import type { Cell, Tally } from '../series/tally';
import type { Tier } from '../series/tiers';
import { seriesList, splitIntoFrames, type NewFrame } from '../series/write-frames';

/** Bounds what churning client ids can make of one period. Throttled and busy series are kept. */
const MOST_CLIENTS_PER_BROKER = 20_000;

interface Total {
  id: number;
  cells: Cell[];
  seconds: number;
}

const isAlmost = (seconds: number, whole: number) => Math.abs(seconds - whole) <= whole * 1e-5;
const longest = (items: { seconds: number }[]) =>
  items.reduce((most, { seconds }) => Math.max(most, seconds), 0);

function frameOf(kind: Kind, tier: Tier, source: number, totals: Total[]): NewFrame {
  const format = formatOf(kind, tier);
  const seconds = longest(totals);
  const builder = new FrameBuilder(format, totals.length * kind.fields);
  totals
    .flatMap(({ cells }) => cells)
    .forEach((cell, slot) => {
      builder.set(slot, cell.sum / cell.seconds);
      builder.set(slot, cell.peak, 1);
      if (format.statistics > 2) builder.set(slot, cell.low, 2);
      const isOrdinary =
        cell.seconds > 0
          ? isAlmost(cell.seconds, seconds) && cell.peakThrottleMs === 0
          : Number.isNaN(cell.peakThrottleMs);
      if (!isOrdinary) builder.except({ ...cell, slot });
    });
  return { kind, source, seconds, builder, list: seriesList(totals.map(({ id }) => id)) };
}

function mostTelling(totals: Total[]): Total[] {
  const by = (figure: 'throttledSeconds' | 'sum', a: Total, b: Total) =>
    (b.cells[0]?.[figure] ?? 0) - (a.cells[0]?.[figure] ?? 0);
  return totals
    .sort((a, b) => by('throttledSeconds', a, b) || by('sum', a, b))
    .filter((total, rank) => rank < MOST_CLIENTS_PER_BROKER || total.cells[0]?.throttledSeconds);
}

export function rollupFrames(kind: Kind, tier: Tier, tally: Tally): NewFrame[] {
  const bySource = new Map<number, Total[]>();
  for (const row of tally.measuredRows()) {
    const cells = [];
    for (let field = 0; field < kind.fields; field++) cells.push(tally.cell(row, field));
    const totals = bySource.get(row.source) ?? [];
    bySource.set(row.source, totals);
    totals.push({ id: row.id, cells, seconds: longest(cells) });
  }
  return [...bySource].flatMap(([source, all]) => {
    const isCapped = kind === KINDS.client && all.length > MOST_CLIENTS_PER_BROKER;
    const totals = (isCapped ? mostTelling(all) : all).sort((a, b) => a.id - b.id);
    const seconds = longest(totals);
    // Those present throughout make the same lists every time, however many others come and go.
    const groups =
      totals.length * kind.fields <= SLOTS_PER_FRAME
        ? [totals]
        : [true, false].map((steady) =>
            totals.filter((t) => isAlmost(t.seconds, seconds) === steady),
          );
    return groups
      .flatMap((group) => splitIntoFrames(group, kind))
      .map((part) => frameOf(kind, tier, source, part));
  });
}

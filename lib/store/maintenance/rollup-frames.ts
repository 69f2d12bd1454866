import { groupBy } from '@/lib/analysis/group-by';
import { FrameBuilder, SLOTS_PER_FRAME } from '../series/frame-format';
import { formatOf, KINDS, type Kind } from '../series/kinds';
import type { Tally, TallyRow } from '../series/tally';
import type { Tier } from '../series/tiers';
import { seriesList, splitIntoFrames, type NewFrame } from '../series/write-frames';

/** Bounds what churning client ids can make of one period. Throttled and busy series are kept. */
const MOST_CLIENTS_PER_BROKER = 20_000;

/** The cells stay in the tally until their frame is built, as there can be very many. */
interface Total {
  row: TallyRow;
  seconds: number;
}

const isAlmost = (seconds: number, whole: number) => Math.abs(seconds - whole) <= whole * 1e-5;
const longest = (items: { seconds: number }[]) =>
  items.reduce((most, { seconds }) => Math.max(most, seconds), 0);

function frameOf(kind: Kind, tier: Tier, tally: Tally, totals: Total[]): Omit<NewFrame, 'source'> {
  const format = formatOf(kind, tier);
  const seconds = longest(totals);
  const builder = new FrameBuilder(format, totals.length * kind.fields);
  let slot = 0;
  for (const { row } of totals) {
    for (let field = 0; field < kind.fields; field++, slot++) {
      const cell = tally.cell(row, field);
      builder.set(slot, cell.sum / cell.seconds);
      if (format.statistics > 1) builder.set(slot, cell.peak, 1);
      if (format.statistics > 2) builder.set(slot, cell.low, 2);
      const isOrdinary =
        cell.seconds > 0
          ? isAlmost(cell.seconds, seconds) && cell.peakThrottleMs === 0
          : Number.isNaN(cell.peakThrottleMs);
      if (!isOrdinary) builder.except({ ...cell, slot });
    }
  }
  return { kind, seconds, builder, list: seriesList(totals.map(({ row }) => row.id)) };
}

function mostTelling(rows: TallyRow[], tally: Tally): TallyRow[] {
  if (rows.length <= MOST_CLIENTS_PER_BROKER) return rows;
  const isThrottled = (row: TallyRow) => tally.cell(row).throttledSeconds > 0;
  const throttled = rows.filter(isThrottled);
  const busiest = rows
    .filter((row) => !isThrottled(row))
    .sort((a, b) => tally.cell(b).sum - tally.cell(a).sum)
    .slice(0, Math.max(0, MOST_CLIENTS_PER_BROKER - throttled.length));
  return throttled.concat(busiest);
}

function totalOf(row: TallyRow, kind: Kind, tally: Tally): Total {
  let seconds = 0;
  for (let field = 0; field < kind.fields; field++) {
    seconds = Math.max(seconds, tally.cell(row, field).seconds);
  }
  return { row, seconds };
}

export function rollupFrames(kind: Kind, tier: Tier, tally: Tally): NewFrame[] {
  return [...groupBy(tally.measuredRows(), ({ source }) => source)].flatMap(([source, rows]) => {
    const totals = (kind === KINDS.client ? mostTelling(rows, tally) : rows)
      .sort((a, b) => a.id - b.id)
      .map((row) => totalOf(row, kind, tally));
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
      .map((part) => ({ ...frameOf(kind, tier, tally, part), source }));
  });
}

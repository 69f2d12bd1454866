import { latestOf, type ColoredLine } from './chart-line';

const MOST_LABELS = 8;
/** A label's height, as a share of the plot's. */
const HEIGHT = 0.075;

/** Each broker's id at the end of its line, so that lines are not told apart by colour alone. */
export function LineEnds({ lines, top }: { lines: ColoredLine[]; top: number }) {
  const ends = lines
    .flatMap(({ brokerId, kind = 'line', values, label }) => {
      const { index, isOld } = latestOf(values);
      const value = isOld ? null : values[index];
      if (brokerId === undefined || kind !== 'line' || value == null) return [];
      return [{ brokerId, label, level: value / top }];
    })
    .sort((a, b) => a.level - b.level || b.brokerId - a.brokerId);
  if (lines.filter(({ kind }) => kind !== 'limit').length < 2 || ends.length > MOST_LABELS)
    return null;

  // Pushed apart from the bottom up, leaving room under the top for the rest.
  ends.forEach((end, index) => {
    const lowest = (ends[index - 1]?.level ?? -HEIGHT) + HEIGHT;
    end.level = Math.min(Math.max(end.level, lowest), 1 - (ends.length - 1 - index) * HEIGHT);
  });
  return ends.map(({ brokerId, label, level }) => (
    <span
      key={label}
      aria-hidden
      className="text-muted absolute left-full max-w-7 translate-y-1/2 truncate pl-1 text-[10px] leading-none"
      style={{ bottom: `${(level * 100).toFixed(1)}%` }}
    >
      {brokerId}
    </span>
  ));
}

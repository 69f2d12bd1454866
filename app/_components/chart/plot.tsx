import { Curve } from 'recharts';
import type { Values } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { isStacked, type ColoredLine } from './chart-line';

interface PlotProps {
  times: number[];
  lines: ColoredLine[];
  range: TimeRange;
  top: number;
}

/** The plot is drawn in a square of this side and stretched, so that nothing has to be measured. */
const SIDE = 1000;
const DASHES: Record<string, string> = { limit: '6 4', dashed: '2 3' };
const FILL_OPACITY: Record<string, number> = { bar: 0.9, area: 0.35, band: 0.22 };
const STEPS = { bar: 'step', limit: 'stepAfter' } as const;

/** Each area and bar stands on those before it. */
function stack(lines: ColoredLine[]): ColoredLine[] {
  let below: number[] = [];
  return lines.map((line) => {
    if (!isStacked(line)) return line;
    const floor = line.values.map((_, index) => below[index] ?? 0);
    const tops = floor.map((base, index) => base + (line.values[index] ?? 0));
    below = tops;
    return { ...line, floor, values: tops.map((sum, i) => (line.values[i] === null ? null : sum)) };
  });
}

/** A value between two gaps has no line to lie on. */
const isLone = (values: Values, index: number) =>
  values[index] != null && values[index - 1] == null && values[index + 1] == null;

/**
 * Only the data: axes and interaction are HTML around it. Recharts gives the shapes. Its chart
 * containers would add a store and a layout engine, ten times their weight, that nothing here needs.
 */
export function Plot({ times, lines, range, top }: PlotProps) {
  const xs = times.map((time) => ((time - range.from) / (range.to - range.from || 1)) * SIDE);
  const pointsOf = (values: Values) =>
    xs.map((x, index) => {
      const value = values[index];
      return { x: Math.round(x), y: value == null ? null : Math.round(SIDE * (1 - value / top)) };
    });
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${SIDE} ${SIDE}`}
      preserveAspectRatio="none"
      className="absolute inset-0 size-full overflow-visible [clip-path:inset(-3px_-2px)] [&_path]:[vector-effect:non-scaling-stroke]"
    >
      {/* A band lies under the lines. */}
      {stack(lines)
        .toSorted((a, b) => Number(b.kind === 'band') - Number(a.kind === 'band'))
        .map(({ label, kind = 'line', color, values, floor }) => {
          const points = pointsOf(values);
          const type = kind === 'bar' || kind === 'limit' ? STEPS[kind] : 'linear';
          const dots = points.filter((_, index) => isLone(values, index));
          return (
            <g key={label} data-line={kind} stroke={color} fill="none">
              {floor && (
                <Curve
                  type={type}
                  points={points}
                  baseLine={pointsOf(floor)}
                  fill={color}
                  fillOpacity={FILL_OPACITY[kind]}
                  strokeWidth={kind === 'band' ? 1 : 0}
                  strokeOpacity={0.4}
                />
              )}
              {kind !== 'bar' && kind !== 'band' && (
                <Curve
                  type={type}
                  points={points}
                  strokeWidth={floor ? 1 : 1.5}
                  strokeDasharray={DASHES[kind]}
                  strokeLinejoin="round"
                />
              )}
              {dots.length > 0 && (
                <path
                  d={dots.map(({ x, y }) => `M${x},${y}h0`).join('')}
                  strokeWidth={4}
                  strokeLinecap="round"
                />
              )}
            </g>
          );
        })}
    </svg>
  );
}

'use client';

import { Area, ComposedChart, Line, XAxis, YAxis, type DotItemDotProps } from 'recharts';
import type { TimeRange } from '@/lib/model/time-range';
import type { ColoredLine } from './chart-line';

interface PlotProps {
  times: number[];
  lines: ColoredLine[];
  range: TimeRange;
  top: number;
}

const NO_MARGIN = { top: 0, right: 0, bottom: 0, left: 0 };
/** On paper the plot is not measured again, and must still fill its axes. */
const STRETCH = { preserveAspectRatio: 'none' };
const DASHES: Record<string, string> = { limit: '6 4', dashed: '2 3' };

/** A value between two gaps has no line to lie on. */
function loneDots({ values, color }: ColoredLine) {
  const isLone = (index: number) =>
    values[index] != null && values[index - 1] == null && values[index + 1] == null;
  if (!values.some((_, index) => isLone(index))) return false;
  return ({ cx, cy, index }: DotItemDotProps) =>
    isLone(index) ? <circle key={index} cx={cx} cy={cy} r={2} fill={color} /> : null;
}

/** Only the data. Axes and interaction are HTML around it, which the ISR timeline shares. */
export function Plot({ times, lines, range, top }: PlotProps) {
  const data = times.map((time, index) => ({
    time,
    ...Object.fromEntries(lines.map((line, n) => [`v${n}`, line.values[index] ?? null])),
  }));
  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={data}
      margin={NO_MARGIN}
      {...STRETCH}
      accessibilityLayer={false}
      className="[&_svg]:overflow-visible"
    >
      <XAxis hide dataKey="time" type="number" domain={[range.from, range.to]} allowDataOverflow />
      <YAxis hide domain={[0, top]} />
      {lines.map((line, n) => {
        const { kind = 'line', color, label } = line;
        const shared = {
          dataKey: `v${n}`,
          stroke: color,
          isAnimationActive: false,
          activeDot: false,
        };
        if (kind === 'bar')
          return (
            <Area
              key={label}
              {...shared}
              stackId="bars"
              type="step"
              strokeWidth={0}
              fill={color}
              fillOpacity={0.9}
            />
          );
        if (kind === 'area')
          return (
            <Area
              key={label}
              {...shared}
              stackId="areas"
              strokeWidth={1}
              fill={color}
              fillOpacity={0.35}
              dot={loneDots(line)}
            />
          );
        return (
          <Line
            key={label}
            {...shared}
            type={kind === 'limit' ? 'stepAfter' : 'linear'}
            strokeWidth={1.5}
            strokeDasharray={DASHES[kind]}
            dot={loneDots(line)}
          />
        );
      })}
    </ComposedChart>
  );
}

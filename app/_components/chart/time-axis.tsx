'use client';

import { timeTicks } from '@/app/_lib/clock';
import { useZone } from '../preferences';
import { useChartScope } from './chart-scope';

/** Labels under a plot area. A narrow one shows every other label. */
export function TimeAxis() {
  const { range } = useChartScope();
  const ticks = timeTicks(range, useZone(), 8);
  return (
    <div aria-hidden className="text-muted @container relative h-5 text-[11px] tabular-nums">
      {[...ticks].map(([at, label]) => (
        <span
          key={at}
          className="absolute top-1 -translate-x-1/2 whitespace-nowrap @max-md:even:hidden"
          style={{
            left: `${(((at - range.from) / (range.to - range.from || 1)) * 100).toFixed(2)}%`,
          }}
        >
          {label}
        </span>
      ))}
    </div>
  );
}

import type { TimeRange } from '@/lib/model/time-range';

/** The style that lays a span over a plot area, cut off at the ends of the range. */
export function placeIn(range: TimeRange, span: TimeRange) {
  const within = (at: number) => Math.min(Math.max(at, range.from), range.to);
  const percent = (ms: number) => `${((ms / (range.to - range.from || 1)) * 100).toFixed(2)}%`;
  return {
    left: percent(within(span.from) - range.from),
    width: percent(within(span.to) - within(span.from)),
  };
}

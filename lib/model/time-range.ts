/** Epoch milliseconds, both ends included. */
export interface TimeRange {
  from: number;
  to: number;
}

export const SECOND_MS = 1_000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const DEFAULT_SPAN_MS = 15 * MINUTE_MS;
/** A little over the longest default retention. */
export const MAX_SPAN_MS = 400 * DAY_MS;

/** How much of `within` the spans cover. Overlapping ones count once. */
export function coveredMs(
  spans: readonly TimeRange[],
  within: TimeRange = { from: 0, to: Infinity },
): number {
  let [total, reached] = [0, within.from];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const end = Math.min(to, within.to);
    total += Math.max(0, end - Math.max(from, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: SECOND_MS,
  m: MINUTE_MS,
  h: HOUR_MS,
  d: DAY_MS,
  w: 7 * DAY_MS,
};

/** Reads `500ms`, `10s`, `1.5h` or `1h30m`; null for anything else. */
export function parseDurationMs(text: string): number | null {
  const part = /\s*(\d+(?:\.\d+)?)\s*(ms|s|m|h|d|w)\s*/gy;
  const parts = [...text.matchAll(part)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join('') !== text) return null;
  return Math.round(
    parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? NaN), 0),
  );
}

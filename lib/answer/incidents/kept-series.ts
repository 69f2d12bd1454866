import type { IncidentCharts, TimeSeries } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';

/** The buckets that overlap the range. Every array of a line runs along the time axis. */
export function clipSeries<Line extends object>(
  { times, stepMs, lines }: TimeSeries<Line>,
  range: TimeRange,
): TimeSeries<Line> {
  const overlaps = times.map((time) => time + stepMs > range.from && time <= range.to);
  const clip = <T>(values: T[]) => values.filter((_, index) => overlaps[index]);
  const clipLine = (line: Line) =>
    Object.fromEntries(
      Object.entries(line).map(([key, value]) => [key, Array.isArray(value) ? clip(value) : value]),
    ) as Line;
  return { times: clip(times), stepMs, lines: lines.map(clipLine) };
}

/** The margin after an incident that has just closed has not all happened yet. */
export function chartsUntil(charts: IncidentCharts, now: number): IncidentCharts {
  if (charts.range.to <= now) return charts;
  const range = { from: charts.range.from, to: Math.max(now, charts.range.from) };
  const { brokers, clients } = charts;
  return {
    ...charts,
    range,
    brokers: clipSeries(brokers, range),
    clients: clipSeries(clients, range),
  };
}

import { sum } from 'es-toolkit';
import { unite } from '@/lib/model/backfill';
import type { BrokerLine, TimeSeries } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { CAPACITY_SIGNALS, clusterHistory, readingAt, type ClusterHistory } from './broker-history';

/** Each takes two small reads. Earlier ones count in whole hours. */
const MOST_EXACT_RUNS = 4;

/** The runs of buckets in which any broker was measured, within `polled`. Oldest first. */
const runsIn = ({ times, stepMs, brokers }: ClusterHistory, polled: TimeRange): TimeRange[] =>
  unite(
    times
      .filter((_, bucket) =>
        brokers.some((broker) =>
          CAPACITY_SIGNALS.some((each) => readingAt(broker, bucket)(each) !== null),
        ),
      )
      .map((at) => ({ from: Math.max(at, polled.from), to: Math.min(at + stepMs, polled.to) })),
  );

/** How much history there is. Measuring may have begun or ended anywhere in an hour, so those hours are read finely. */
export async function measuredTime(
  hourly: ClusterHistory,
  polled: TimeRange,
  readFinely: (range: TimeRange) => Promise<TimeSeries<BrokerLine>>,
) {
  async function runsWithin({ from, to }: TimeRange) {
    const series = await readFinely({ from, to: to - 1 });
    const lines = series.lines.filter(({ isController }) => !isController);
    return runsIn(clusterHistory({ ...series, lines }), { from, to });
  }
  const runs = runsIn(hourly, polled);
  for (const run of runs.slice(-MOST_EXACT_RUNS)) {
    const { from, to } = run;
    const [first, last] = await Promise.all([
      runsWithin({ from, to: Math.min(to, from + hourly.stepMs) }),
      runsWithin({ from: Math.max(from, to - hourly.stepMs), to }),
    ]);
    Object.assign(run, { from: first[0]?.from ?? from, to: last.at(-1)?.to ?? to });
  }
  const within = (range: TimeRange) =>
    sum(
      runs.map(({ from, to }) => Math.max(0, Math.min(to, range.to) - Math.max(from, range.from))),
    );
  return { totalMs: within(polled), within };
}

import type { TimeRange } from '@/lib/model/time-range';
import { acrossBrokers, clientBytes, readingAt } from '../broker-history';
import type { ClusterHistory, Reading } from '../broker-history';
import { calmBuckets } from '../forecast/disturbances';

/** All brokers at one time. Their own peaks fall at different times, and do not add up. */
export interface Moment {
  range: TimeRange;
  clientBytesPerSec: number;
  calm: boolean;
  brokers: Map<number, Reading>;
}

/** Calm before disturbed, and then the busier. */
export const busiestFirst = (a: Moment, b: Moment): number =>
  Number(b.calm) - Number(a.calm) || b.clientBytesPerSec - a.clientBytesPerSec;

/** The buckets of a range in which every broker was measured, by their client traffic. */
export function busiestMoments(
  history: ClusterHistory,
  within: TimeRange,
  disturbances: TimeRange[],
): Moment[] {
  const calm = calmBuckets(history, disturbances);
  const totals = acrossBrokers(history, clientBytes);
  return history.times
    .flatMap((start, bucket) => {
      const from = Math.max(start, within.from);
      const to = Math.min(start + history.stepMs - 1, within.to);
      const clientBytesPerSec = totals[bucket];
      if (clientBytesPerSec == null || from >= to) return [];
      const brokers = new Map(history.brokers.map((each) => [each.id, readingAt(each, bucket)]));
      return { range: { from, to }, clientBytesPerSec, calm: calm[bucket] ?? false, brokers };
    })
    .sort(busiestFirst);
}

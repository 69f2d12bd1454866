import type { Values } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';

/** One allowance on one broker: each bucket's mean and peak of the broker's windowed rate. */
export interface Demand {
  usage: Values;
  peakUsage: Values;
}

interface Pace {
  stepSeconds: number;
  windowSeconds: number;
}

interface BrokerReplay {
  /** What the broker would have measured in place of `usage`. */
  delivered: Values;
  throttledSeconds: number[];
  /** A long bucket keeps its peak, but not for how long it lasted. */
  throttledSecondsAtMost: number[];
  /** How late the most delayed work would have been. */
  longestWaitSeconds: number;
}

/**
 * A stored rate is already the broker's own mean over its window, so the burst allowance is in it
 * and must not be granted again. With the work that is held back called B, the limit L and the
 * window W:  B(t) = max(0, B(t - W) + (rate(t) - L) × W).  Nothing held back is ever dropped.
 */
export function replayOnBroker(
  { usage, peakUsage }: Demand,
  limit: number,
  pace: Pace,
): BrokerReplay {
  const { stepSeconds, windowSeconds } = pace;
  const lag = Math.max(1, Math.round(windowSeconds / stepSeconds));
  const span = lag * stepSeconds;
  const backlog: number[] = [];
  const replay: BrokerReplay = {
    delivered: [],
    throttledSeconds: [],
    throttledSecondsAtMost: [],
    longestWaitSeconds: 0,
  };
  usage.forEach((mean, index) => {
    const carried = backlog[index - lag] ?? 0;
    const wanted = (mean ?? 0) + carried / span;
    const held = mean === null ? carried : Math.max(0, (wanted - limit) * span);
    const peak = peakUsage[index] ?? mean ?? 0;
    let [likely, most] = [0, 0];
    if (mean !== null) {
      [likely, most] =
        held > 0
          ? [stepSeconds, stepSeconds]
          : secondsWithinBucket({ mean, peak, carried }, limit, pace);
    }
    backlog.push(held);
    replay.delivered.push(mean === null ? null : Math.min(wanted, limit));
    replay.throttledSeconds.push(likely);
    replay.throttledSecondsAtMost.push(most);
    replay.longestWaitSeconds = Math.max(
      replay.longestWaitSeconds,
      Math.max(held, (peak - limit) * windowSeconds) / limit,
    );
  });
  return replay;
}

/** The likely and the longest time throttled in a bucket that ends with nothing held back. */
function secondsWithinBucket(
  { mean, peak, carried }: { mean: number; peak: number; carried: number },
  limit: number,
  { stepSeconds, windowSeconds }: Pace,
): [number, number] {
  // The last window's worth of a backlog leaves at once.
  const draining =
    carried > 0 && stepSeconds > windowSeconds ? carried / (limit - mean) - windowSeconds : 0;
  const spike = peak > limit ? Math.max(1, peak / limit - 1) * windowSeconds : 0;
  const likely = Math.min(stepSeconds, Math.max(0, draining, spike));
  const busy = peak > limit ? (stepSeconds * mean + carried) / limit : 0;
  return [likely, Math.min(stepSeconds, Math.max(likely, busy))];
}

/** Runs of buckets with throttling. Those less than a window apart are one. */
export function episodesOf(
  throttledSeconds: number[],
  { times, stepMs }: { times: number[]; stepMs: number },
  windowMs: number,
): (TimeRange & { seconds: number })[] {
  const episodes: (TimeRange & { seconds: number })[] = [];
  times.forEach((from, index) => {
    const seconds = throttledSeconds[index];
    if (!seconds) return;
    const last = episodes.at(-1);
    if (last && from - last.to < windowMs) {
      last.to = from + stepMs;
      last.seconds += seconds;
    } else episodes.push({ from, to: from + stepMs, seconds });
  });
  return episodes;
}

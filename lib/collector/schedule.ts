import { pause } from '@/lib/io/pause';
import { type ClusterSettings, readsPrometheusLive } from '@/lib/model/cluster-settings';
import type { RawPoll } from '@/lib/model/raw-poll';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { createPacing } from './pacing';
import type { Poller } from './poller';

interface ScheduleOptions {
  lastPollAt?: number | null;
  /** Called before the first wait of that length. */
  onLongerInterval?: (intervalMs: number) => void;
}

/**
 * Polls at once, and then on each multiple of the interval, until the signal aborts. Closes the
 * poller at the end.
 *
 * Times only ever rise. While the clock lies behind the history they advance at half speed, so
 * that nothing is overwritten, rules still see time pass, and the clock catches up.
 */
export async function* scheduledPolls(
  poller: Poller,
  settings: Pick<ClusterSettings, 'intervalMs' | 'intervalIsFixed'> & Partial<ClusterSettings>,
  signal: AbortSignal,
  { lastPollAt = null, onLongerInterval }: ScheduleOptions = {},
): AsyncGenerator<RawPoll> {
  const pace = createPacing(settings);
  let closing: Promise<void> | undefined;
  const close = () => void (closing ??= poller.close());
  signal.addEventListener('abort', close);
  let intervalMs = settings.intervalMs;
  let at = lastPollAt ?? -Infinity;
  let leastStepMs = Math.min(intervalMs / 2, SECOND_MS);
  let next = Date.now();
  try {
    await pause(Math.min(at + leastStepMs - next, leastStepMs), signal);
    while (!signal.aborted) {
      const startedAt = Date.now();
      // The clock was moved during the pause, or the process was frozen.
      if (Math.abs(startedAt - next) > intervalMs) next = startedAt;
      at = Math.max(next, at + Math.ceil(leastStepMs));
      const poll = await poller.poll(at, intervalMs);
      if (signal.aborted) return;
      yield poll;
      // Brokers that Prometheus scrapes are polled at its pace, and at no cost to them.
      const pacedMs = readsPrometheusLive(settings) ? poll.intervalMs : pace(poll.scrapes);
      if (pacedMs > intervalMs) onLongerInterval?.(pacedMs);
      intervalMs = pacedMs;
      leastStepMs = Math.min(intervalMs, MINUTE_MS) / 2;
      const now = Date.now();
      // Half an interval at the least: rates over a shorter time are mostly noise.
      const earliest = Math.max(Math.min(startedAt, now) + intervalMs / 2, now - intervalMs / 4);
      next = Math.ceil(earliest / intervalMs) * intervalMs;
      await pause(next - now, signal);
    }
  } finally {
    signal.removeEventListener('abort', close);
    close();
    await closing;
  }
}

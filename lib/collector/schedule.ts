import { pause } from '@/lib/io/pause';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { RawPoll } from '@/lib/model/raw-poll';
import { MINUTE_MS } from '@/lib/model/time-range';
import { createPacing } from './pacing';
import type { Poller } from './poller';

/**
 * Polls at once, unless the last stored poll still speaks for the present, and then on each
 * multiple of the interval, until the signal aborts. Closes the poller at the end.
 *
 * Times only ever rise. While the clock lies behind the history they advance at half speed, so
 * that nothing is overwritten, rules still see time pass, and the clock catches up.
 */
export async function* scheduledPolls(
  poller: Poller,
  settings: Pick<ClusterSettings, 'intervalMs' | 'intervalIsFixed'>,
  signal: AbortSignal,
  lastPollAt: number | null = null,
): AsyncGenerator<RawPoll> {
  const pace = createPacing(settings);
  let closing: Promise<void> | undefined;
  const close = () => void (closing ??= poller.close());
  signal.addEventListener('abort', close);
  let intervalMs = settings.intervalMs;
  let at = lastPollAt ?? -Infinity;
  let next = Math.max(Date.now(), at + Math.min(intervalMs, MINUTE_MS));
  try {
    await pause(Math.min(next - Date.now(), intervalMs, MINUTE_MS), signal);
    while (!signal.aborted) {
      const startedAt = Date.now();
      // The clock was moved during the pause, or the process was frozen.
      if (Math.abs(startedAt - next) > intervalMs) next = startedAt;
      at = Math.max(next, at + Math.ceil(Math.min(intervalMs, MINUTE_MS) / 2));
      const poll = await poller.poll(at, intervalMs);
      if (signal.aborted) return;
      yield poll;
      intervalMs = pace(poll.scrapes);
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

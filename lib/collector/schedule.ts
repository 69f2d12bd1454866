import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { RawPoll } from '@/lib/model/raw-poll';
import { createPacing } from './pacing';
import { pause } from './pause';
import type { Poller } from './poller';

/**
 * Polls at once, and then on each multiple of the interval, until the signal aborts. Times only
 * ever rise, also past `lastPollAt` and when the clock is set back. Closes the poller at the end.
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
  let at = Math.max(Date.now(), (lastPollAt ?? 0) + 1);
  try {
    while (!signal.aborted) {
      const startedAt = Date.now();
      const poll = await poller.poll(at, intervalMs);
      if (signal.aborted) return;
      yield poll;
      intervalMs = pace(poll.scrapes);
      // Half an interval at the least: rates over a shorter time are mostly noise.
      const earliest = Math.max(startedAt + intervalMs / 2, Date.now() - intervalMs / 4);
      const next = Math.ceil(earliest / intervalMs) * intervalMs;
      await pause(Math.min(next - Date.now(), 2 * intervalMs), signal);
      at = Math.max(next, at + 1);
    }
  } finally {
    signal.removeEventListener('abort', close);
    close();
    await closing;
  }
}

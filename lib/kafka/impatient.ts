import { failed, type Outcome } from '@/lib/model/outcome';
import { formatMs } from '@/lib/model/units';
import { outcomeOf } from './failure';

/**
 * Keeps a slow call from holding up the poll. Past `waitMs` it runs on alone: later polls neither
 * wait for it nor repeat it, and its result serves the next poll that gets no fresher one in time.
 */
export function impatient<T>(
  what: string,
  call: () => Promise<T>,
): (waitMs: number) => Promise<Outcome<T>> {
  let isRunning = false;
  let unread: Outcome<T> | null = null;
  let lastFailure: Outcome<T> | null = null;

  const start = (waitMs: number) =>
    new Promise<void>((resolve) => {
      isRunning = true;
      const timer = setTimeout(resolve, waitMs);
      void outcomeOf(call()).then((outcome) => {
        isRunning = false;
        unread = outcome;
        lastFailure = outcome.ok ? null : outcome;
        clearTimeout(timer);
        resolve();
      });
    });

  return async (waitMs) => {
    if (!isRunning) await start(waitMs);
    const outcome = unread ?? lastFailure;
    unread = null;
    return (
      outcome ??
      failed('timeout', `Kafka did not answer the request for ${what} within ${formatMs(waitMs)}.`)
    );
  };
}

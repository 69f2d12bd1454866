import { pause } from '@/lib/io/pause';
import type { Logger } from '@/lib/model/logger';
import { MINUTE_MS } from '@/lib/model/time-range';

/** Folds and expires history now and then once a minute. Returns how to stop. */
export function startMaintenance(
  maintain: () => Promise<void>,
  logger: Logger,
  everyMs = MINUTE_MS,
): () => Promise<void> {
  const stopping = new AbortController();
  const loop = async () => {
    let failing = false;
    while (!stopping.signal.aborted) {
      try {
        await maintain();
        if (failing) logger.info('Folding and expiring history works again');
        failing = false;
      } catch (error) {
        if (!failing) logger.error('Cannot fold and expire history; will keep trying', { error });
        failing = true;
      }
      await pause(everyMs, stopping.signal);
    }
  };
  const running = loop();
  return () => {
    stopping.abort();
    return running;
  };
}

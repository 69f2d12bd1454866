import { chunk } from 'es-toolkit';
import type { AlertRoute } from '@/lib/model/alert-route';
import type { Logger } from '@/lib/model/logger';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import type { Outbox } from '@/lib/store/alerts/outbox';
import { repeatToAlertmanager } from './services/send';

const REPEAT_EVERY_MS = 20 * SECOND_MS;
/** As its API asks. It also undoes a repeat that another process sent just after the resolution. */
const REPEAT_RESOLVED_MS = 5 * MINUTE_MS;
const ALERTS_A_POST = 64;

interface KeepAliveOptions {
  outbox: Outbox;
  publicUrl: string;
  logger: Logger;
  everyMs?: number;
}

/** Alertmanager forgets its alerts when it restarts, and expects to be told them again and again. */
export function createKeepAlive(settings: AlertRoute, options: KeepAliveOptions) {
  const route = settings.name;
  const { outbox, publicUrl, logger, everyMs = REPEAT_EVERY_MS } = options;
  let running: Promise<void> | null = null;
  let dueAt = 0;
  let failing = false;

  async function repeat(clusterIds: number[]): Promise<void> {
    const messages = await outbox.standingAlerts(clusterIds, route, REPEAT_RESOLVED_MS);
    // Read each time, as a rotated secret replaces it.
    const { destination } = settings;
    if (destination.type !== 'alertmanager') return;
    for (const some of chunk(messages, ALERTS_A_POST)) {
      const { problem } = await repeatToAlertmanager(destination, some, publicUrl);
      if (problem && !failing)
        logger.warn('Cannot repeat alerts to Alertmanager; will keep trying', { route, problem });
      failing = problem !== null;
      if (failing) return;
    }
  }

  return {
    wake(clusterIds: number[]): void {
      if (running || performance.now() < dueAt) return;
      dueAt = performance.now() + everyMs;
      running = repeat(clusterIds)
        .catch((error: unknown) => logger.error('Cannot read the open alerts', { route, error }))
        .finally(() => (running = null));
    },
    idle: (): Promise<void> => running ?? Promise.resolve(),
  };
}

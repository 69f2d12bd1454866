import type { BackfillProgress } from '@/lib/model/backfill';
import type { Logger } from '@/lib/model/logger';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatUtc } from '@/lib/model/units';
import { createTroubleLog } from '../trouble-log';

const LINE_EVERY_MS = 10 * SECOND_MS;

/** Says in the terminal when a backfill begins, how far it is, why it waits and when it is done. */
export function createProgressLog(logger: Logger, cluster: string) {
  const trouble = createTroubleLog(logger, { cluster });
  let last: { at: number; percent: number } | null = null;
  let hasToldOfLimit = false;

  return ({ unread, readShare, heldFrom, from, problem }: BackfillProgress): void => {
    trouble('backfill', problem && `Backfill is waiting. ${problem}`, 'Backfill goes on.');
    if (heldFrom !== null && !hasToldOfLimit) {
      hasToldOfLimit = true;
      logger.warn(
        `Prometheus holds none of this cluster’s metrics from before ${formatUtc(heldFrom)}, so backfill cannot go back to ${formatUtc(from)}.`,
        { cluster },
      );
    }
    const [oldest, at, percent] = [unread[0], performance.now(), Math.floor(100 * readShare)];
    if (!oldest) {
      if (last) logger.info('Backfill is complete.', { cluster });
      last = null;
    } else if (!last) {
      const span = `${formatUtc(oldest.from)} to ${formatUtc(unread.at(-1)?.to ?? oldest.to)}`;
      logger.info(
        `Backfill: reading what is missing of ${span} from Prometheus, the newest first.`,
        { cluster },
      );
      last = { at, percent };
    } else if (percent > last.percent && at - last.at >= LINE_EVERY_MS) {
      const complete = formatUtc(unread.at(-1)?.to ?? oldest.to);
      logger.info(`Backfill: ${percent} % read, and complete from ${complete} on.`, { cluster });
      last = { at, percent };
    }
  };
}

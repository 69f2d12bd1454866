import type { Logger } from '@/lib/model/logger';

/** An outage often alternates between a few messages, or puts a new number in each. */
const MOST_LINES_PER_TROUBLE = 4;

/** Returns a function that logs each new message of a trouble, and `recovery` when it has ended. */
export function createTroubleLog(logger: Logger, fields?: Record<string, unknown>) {
  const said = new Map<string, string[]>();
  return (subject: string, message: string | null, recovery: string): void => {
    if (message === null) {
      if (said.delete(subject)) logger.info(recovery, fields);
      return;
    }
    const earlier = said.get(subject) ?? [];
    if (earlier.includes(message) || earlier.length === MOST_LINES_PER_TROUBLE) return;
    said.set(subject, [...earlier, message]);
    logger.error(message, fields);
  };
}

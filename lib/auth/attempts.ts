import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { Logger } from '@/lib/model/logger';
import { Rejection } from './replies';

export const ATTEMPT_WINDOW_SECONDS = 300;

function tooMany(waitMs: number): Rejection {
  const minutes = Math.ceil(waitMs / 60_000);
  return new Rejection(
    429,
    'too-many-attempts',
    `Too many failed attempts from your address. Try again in ${minutes} minute${minutes === 1 ? '' : 's'}.`,
    { 'retry-after': String(Math.ceil(waitMs / 1000)) },
  );
}

/** Counts failures by address, in memory, so that sign-in works while the database is down. */
export function limitAttempts(method: string, most: number, logger: Logger) {
  const limiter = new RateLimiterMemory({ points: most, duration: ATTEMPT_WINDOW_SECONDS });
  return {
    /** Counts before it tries, so that attempts made at once cannot slip past the limit. */
    async run<T>(address: string, attempt: () => T | Promise<T>): Promise<T> {
      const { consumedPoints, msBeforeNext } = await limiter.penalty(address);
      if (consumedPoints === most + 1) logger.warn('Too many failed sign-ins', { method, address });
      if (consumedPoints > most) throw tooMany(msBeforeNext);
      const result = await attempt();
      await limiter.reward(address);
      return result;
    },
  };
}

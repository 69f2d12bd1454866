import { MINUTE_MS } from '@/lib/model/time-range';

/** A message that has waited this long is held up by something. */
export const OVERDUE_MS = 2 * MINUTE_MS;

import { SECOND_MS } from '@/lib/model/time-range';
import type { Trouble } from './cause';
import { CAUSES } from './causes';

/** Kafka averages some figures over this long, so one can cross its threshold that much later than another. */
const AVERAGED_MS = 30 * SECOND_MS;

const lateByMs = ({ kind }: Trouble) => Math.max(CAUSES[kind].showsLateByMs, AVERAGED_MS);

export const beganWellBefore = (cause: Trouble, effect: Trouble, intervalMs: number): boolean =>
  cause.since - effect.since > lateByMs(cause) + 2 * intervalMs;

/** The effect was last seen before the cause can have begun. */
export function wasOverBefore(
  cause: Trouble,
  { lastHeldAt }: Trouble,
  intervalMs: number,
): boolean {
  if (lastHeldAt === undefined) return false;
  if (cause.beganAfter !== undefined) return lastHeldAt <= cause.beganAfter;
  const gapMs = CAUSES[cause.kind].effectsLastUntilShown ? AVERAGED_MS : lateByMs(cause);
  return cause.since - lastHeldAt > gapMs + intervalMs;
}

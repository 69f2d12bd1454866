import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';

const LEAST_JUMP_MS = HOUR_MS;
const PROBATION_MS = DAY_MS;

/**
 * Returns a function that says by how much the clock has jumped ahead, until the jump has stood
 * for a day. A clock that is wrong by a year must not expire a year of history.
 */
export function watchForJumps(): () => number {
  const offset = () => Date.now() - performance.now();
  let believed = offset();
  let lastBelievedMs = performance.now();
  return () => {
    const leadMs = offset() - believed;
    const isOnProbation = performance.now() - lastBelievedMs < PROBATION_MS;
    if (leadMs >= LEAST_JUMP_MS && isOnProbation) return Math.round(leadMs);
    [believed, lastBelievedMs] = [offset(), performance.now()];
    return 0;
  };
}

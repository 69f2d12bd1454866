export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

export const NOTHING: Tally = { passed: 0, failed: 0, skipped: 0 };

/** A runner that crashed, or ran no test, counts as a failure even though no test failed. */
export function reconcile(counted: Tally, exitedCleanly: boolean): Tally {
  const sound = exitedCleanly && counted.passed + counted.skipped > 0;
  return sound || counted.failed > 0 ? counted : { ...counted, failed: 1 };
}

export function total(tallies: Tally[], { skipsFail }: { skipsFail: boolean }): Tally {
  const sum = (key: keyof Tally) => tallies.reduce((count, tally) => count + tally[key], 0);
  const [passed, failed, skipped] = [sum('passed'), sum('failed'), sum('skipped')];
  return skipsFail ? { passed, failed: failed + skipped, skipped: 0 } : { passed, failed, skipped };
}

export const formatTally = ({ passed, failed, skipped }: Tally): string =>
  `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`;

import type { Coverage, Finding } from '@/lib/model/finding';
import { coveredMs, type TimeRange } from '@/lib/model/time-range';

export interface UnderReplication {
  /** For how much of the week it could have been seen. */
  watchedMs: number;
  /** With any partition short of a replica, expected topics apart. Both are null if it was never watched. */
  underReplicatedMs: number | null;
  underMinIsrMs: number | null;
}

export function underReplication(
  findings: Finding[],
  coverage: Coverage[],
  week: TimeRange,
): UnderReplication {
  const watched = coverage
    .filter(({ made }) => made.some(({ kind }) => kind === 'under-replicated'))
    .map(({ since, until, intervalMs }) => ({ from: since, to: until + intervalMs }));
  const watchedMs = coveredMs(watched, week);
  const timeIn = (...kinds: Finding['kind'][]) => {
    const spans = findings
      .filter(({ kind }) => kinds.includes(kind))
      .flatMap(({ spells }) => spells.filter(({ expected }) => !expected))
      .map(({ since, until, holdsUntil, end }) => ({
        from: since,
        to: end === 'changed' ? holdsUntil + 1 : until,
      }));
    return watchedMs > 0 ? coveredMs(spans, week) : null;
  };
  return {
    watchedMs,
    underReplicatedMs: timeIn('under-replicated', 'under-min-isr', 'partition-offline'),
    underMinIsrMs: timeIn('under-min-isr', 'partition-offline'),
  };
}

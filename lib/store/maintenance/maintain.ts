import type { Retention } from '@/lib/model/cluster-settings';
import type { Logger } from '@/lib/model/logger';
import { HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Connection } from '../connection';
import { vacuumAndCheckpoint } from './embedded-upkeep';
import { expireFrames } from './expire-frames';
import { expireRecords } from './expire-records';
import { foldClosedPeriods } from './fold';
import { keepIncidentCharts } from './keep-incident-charts';
import { createGrowthWatch } from './outgrown';

/** True at the first call, and then once in each `periodMs`. */
function every(periodMs: number): (now: number) => boolean {
  let last = -Infinity;
  return (now) => {
    if (Math.abs(now - last) < periodMs) return false;
    last = now;
    return true;
  };
}

export function createMaintenance({ kind, writes: pool }: Connection, logger: Logger) {
  const isExpiryDue = every(6 * HOUR_MS);
  const isVacuumDue = every(10 * MINUTE_MS);
  const watchGrowth = createGrowthWatch(pool, kind, logger);

  return async function maintain(retention: Retention, time: number): Promise<void> {
    const now = Math.floor(time);
    try {
      await foldClosedPeriods(pool, now);
      await keepIncidentCharts(pool, now);
    } finally {
      // Those two fail on a full disk, which is when these are needed most.
      await expireFrames(pool, retention, now);
      if (isExpiryDue(now)) await expireRecords(pool, retention, now);
      if (kind === 'embedded' && isVacuumDue(now)) await vacuumAndCheckpoint(pool);
    }
    await watchGrowth(now);
  };
}

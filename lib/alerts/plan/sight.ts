import type { BlindSpot, Coverage } from '@/lib/model/finding';
import { SECOND_MS } from '@/lib/model/time-range';

export type SightLevel = 'full' | 'partial' | 'none';

/** The last few polls, all at one level of sight. */
export interface Stretch {
  level: SightLevel;
  since: number;
  until: number;
  /** The last poll before it, which is the same for every process however it came to look. */
  before: number | null;
  spots: BlindSpot[];
}

/** Longer than another collector takes to step in. */
export const stalledAfterMs = (intervalMs: number | null): number =>
  Math.max(6 * (intervalMs ?? 0), 20 * SECOND_MS);

/** What was never set up, such as a cluster with no exporter, has not been lost. */
export function levelOf({ made, blindSpots }: Coverage): SightLevel {
  if (!blindSpots.some(({ silent }) => silent)) return 'full';
  // Every broker whose metrics were read is either checked for this or named as uncheckable.
  const readAny = [...made, ...blindSpots].some(({ kind }) => kind === 'handler-saturated');
  return readAny ? 'partial' : 'none';
}

/** The newest runs for which `alike` holds of the level. `runs` come newest first. */
export function latestStretch(
  runs: Coverage[],
  alike: (level: SightLevel) => boolean,
): Stretch | null {
  const end = runs.findIndex((run) => !alike(levelOf(run)));
  const inside = end < 0 ? runs : runs.slice(0, end);
  const [newest, oldest] = [inside[0], inside.at(-1)];
  if (!newest || !oldest) return null;
  return {
    level: levelOf(newest),
    since: oldest.since,
    until: newest.until,
    before: runs[end]?.until ?? null,
    spots: newest.blindSpots.filter(({ silent }) => silent),
  };
}

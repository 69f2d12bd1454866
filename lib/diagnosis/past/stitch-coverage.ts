import { without } from '@/lib/model/backfill';
import type { CheckKind, Coverage } from '@/lib/model/finding';

const checks = ({ made }: Coverage, kind: CheckKind) => made.some((check) => check.kind === kind);

/** Live polls that got no metrics may still have heard from the admin API. */
function together(past: Coverage, live: Coverage): Coverage {
  const liveOnly = live.made.filter(({ kind }) => !checks(past, kind));
  if (live.metricsOnly || live.made.length === 0) return past;
  return {
    ...past,
    metricsOnly: undefined,
    made: [...past.made, ...liveOnly],
    blindSpots: past.blindSpots.filter(({ kind }) => !checks(live, kind)),
  };
}

const timeOf = ({ since, until }: Coverage) => ({ from: since, to: until + 1 });

/** The runs that replace the stored ones of the same time, whose polls got no metrics. */
export function stitchCoverage(stored: Coverage[], past: Coverage[]): Coverage[] {
  const filled = past.flatMap((run) => {
    const under = stored.filter(({ since, until }) => since <= run.until && until >= run.since);
    if (under.length === 0) return run;
    return under.map((live, index) => ({
      ...together(run, live),
      since: index === 0 ? run.since : live.since,
      until: index === under.length - 1 ? run.until : live.until,
    }));
  });
  // A poll speaks for the interval before it, and no live poll is left between two filled ones.
  const taken = past.map(({ since, until, intervalMs }) => ({
    from: since - intervalMs + 1,
    to: until + intervalMs,
  }));
  const left = stored.flatMap((run) =>
    without([timeOf(run)], taken).map(({ from, to }) => ({ ...run, since: from, until: to - 1 })),
  );
  return [...filled, ...left];
}

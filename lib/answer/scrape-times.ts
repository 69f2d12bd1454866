import type { Coverage, Finding, Measurement, Spell } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';

// Prometheus scrapes each broker at a moment of its own, up to an interval before the poll that takes the scrape.

/** The polls that hold what was scraped in the range. */
export function pollsFor(range: TimeRange, coverage: Coverage[]): TimeRange {
  const run = coverage.findLast(({ since, intervalMs }) => since - intervalMs <= range.to);
  const reachingBack = coverage.findLast(
    ({ isRelayed, since, signs }) =>
      isRelayed && signs?.some(({ fromMs }) => since + fromMs < range.to),
  );
  const next = range.to + (run?.isRelayed ? run.intervalMs : 0);
  return { ...range, to: Math.max(next, reachingBack?.since ?? 0) };
}

/** The finding with the times of the scrapes that showed it, in place of those of their polls. */
export function atScrapeTimes(finding: Finding): Finding {
  const { lagMs, endLagMs = 0, since, until, overBy } = finding;
  if (lagMs === undefined) return finding;
  // Its incident goes by polls, so what one scrape alone showed still holds at that poll.
  const earliestEnd = lagMs > endLagMs ? 0 : since;
  const end = (at: number, last = finding.spells.at(-1)) =>
    Math.max(at - endLagMs, earliestEnd, Math.min(at, last?.since ?? 0) - lagMs);
  const figures = (measurement: Measurement) => ({ ...measurement, at: measurement.at - lagMs });
  const shift = (spell: Spell): Spell => {
    const isOver = spell.end === 'cleared';
    const seenUntil = isOver ? end(spell.until, spell) : spell.until - lagMs;
    // A gauge shows one instant, so it is not known to have ended before the next scrape.
    const standsUntil =
      endLagMs === lagMs && overBy ? Math.max(seenUntil, overBy - lagMs - 1) : seenUntil;
    return {
      ...spell,
      since: spell.since - lagMs,
      runSince: spell.runSince - lagMs,
      until: seenUntil,
      holdsUntil: isOver ? standsUntil : spell.holdsUntil - (spell.end === 'changed' ? lagMs : 0),
      worst: figures(spell.worst),
      last: figures(spell.last),
    };
  };
  return {
    ...finding,
    since: since - lagMs,
    lastHeldAt: end(finding.lastHeldAt),
    until: until && end(until),
    overBy: overBy && overBy - lagMs,
    linked: finding.linked.map((link) => ({ ...link, at: link.at - lagMs })),
    spells: finding.spells.map(shift),
  };
}

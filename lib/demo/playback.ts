import { groupBy } from '@/lib/analysis/group-by';
import { succeeded } from '@/lib/model/outcome';
import type { RawPoll, Recording } from '@/lib/model/raw-poll';
import { createLaterLap, type FullPoll } from './later-lap';

export interface DemoMeta {
  /** From this poll to the last, nothing happens but steady throttling. */
  steadyFromPoll: number;
}

const isFull = (poll: RawPoll): poll is FullPoll =>
  poll.slowAdmin !== null &&
  poll.pendingNodes.length === 0 &&
  poll.scrapes.every(({ outcome }) => outcome.ok);

/** The poll as if it had been made so much later. */
function shiftPoll(poll: RawPoll, byMs: number): RawPoll {
  const scrapes = poll.scrapes.map((scrape) => {
    if (!scrape.outcome.ok) return scrape;
    const readings = scrape.outcome.value.readings.map((each) =>
      each.metric === 'startTimeMillis' && each.value !== null
        ? { ...each, value: each.value + byMs }
        : each,
    );
    return { ...scrape, outcome: succeeded({ ...scrape.outcome.value, readings }) };
  });
  return { ...poll, scheduledAt: poll.scheduledAt + byMs, scrapes };
}

/** One poll in place of several, with the latest that each source gave. */
function mergePolls(run: RawPoll[], scheduledAt: number, intervalMs: number): RawPoll {
  const scrapes = new Map(
    run.flatMap((poll) => poll.scrapes).map((scrape) => [scrape.nodeId, scrape]),
  );
  const admin = run.findLast((poll) => poll.admin)?.admin ?? null;
  return {
    scheduledAt,
    intervalMs,
    admin,
    adminPending: !admin && run.some((poll) => poll.adminPending),
    slowAdmin: run.findLast((poll) => poll.slowAdmin)?.slowAdmin ?? null,
    scrapes: [...scrapes.values()],
    pendingNodes: (run.at(-1)?.pendingNodes ?? []).filter((id) => !scrapes.has(id)),
  };
}

/** The same polls, as a collector with this longer interval would have made them. */
function thinOut(polls: RawPoll[], intervalMs: number): RawPoll[] {
  const runs = groupBy(
    polls,
    ({ scheduledAt }) => Math.ceil(scheduledAt / intervalMs) * intervalMs,
  );
  return [...runs].map(([scheduledAt, run]) => mergePolls(run, scheduledAt, intervalMs));
}

interface PlaybackOptions {
  /** When the steady stretch is to begin. */
  steadyAt: number;
  intervalMs: number;
}

/** The recording moved in time, and then its steady stretch over and over. */
export function* playEndlessly(
  { polls: recorded, meta }: Recording<DemoMeta>,
  { steadyAt, intervalMs }: PlaybackOptions,
): Generator<RawPoll, never> {
  const recordedSteadyAt = recorded[meta.steadyFromPoll]?.scheduledAt ?? Infinity;
  const polls = thinOut(recorded, intervalMs);
  // The very last may stand for less than an interval.
  const ends = polls
    .slice(0, -1)
    .filter(isFull)
    .filter(({ scheduledAt }) => scheduledAt >= recordedSteadyAt);
  const [start, end] = [ends[0], ends.at(-1)];
  if (!start || !end || start === end) {
    throw new Error(
      'The demo recording has no steady stretch with two rounds of offsets to repeat.',
    );
  }
  const shiftMs = Math.floor((steadyAt - recordedSteadyAt) / intervalMs) * intervalMs;
  const played = polls.slice(0, polls.indexOf(end) + 1);
  for (const poll of played) yield shiftPoll(poll, shiftMs);

  const laterLap = createLaterLap(start, end);
  const lap = played.slice(played.indexOf(start) + 1);
  for (let laps = 1; ; laps += 1) {
    for (const poll of lap) yield shiftPoll(laterLap(poll, laps), shiftMs);
  }
}

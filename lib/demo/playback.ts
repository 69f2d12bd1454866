import { groupBy } from '@/lib/analysis/group-by';
import type { RawPoll, Recording } from '@/lib/model/raw-poll';
import { SECOND_MS } from '@/lib/model/time-range';
import { createImproviser } from './improvise';
import { createNoise } from './noise';
import { toSteps, type Step } from './steps';

export interface DemoMeta {
  /** The faults, in order. Before the first, the cluster is calm. */
  episodes: { startedAt: number }[];
  /** From this poll to the last, nothing happens but steady throttling. */
  steadyFromPoll: number;
}

const POLLS_A_ROUND = 3;

const isWhole = ({ poll }: Step) =>
  poll.pendingNodes.length === 0 && poll.scrapes.every(({ outcome }) => outcome.ok);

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
  /** The first step is at or before this time. */
  from: number;
  /** When the steady stretch is to begin. */
  steadyAt: number;
  intervalMs: number;
}

/** Made-up calm, then the recording moved in time, and then ever more steps like its last ones. */
export function* playEndlessly(
  { polls: recorded, meta }: Recording<DemoMeta>,
  { from, steadyAt, intervalMs }: PlaybackOptions,
): Generator<Step, never> {
  const recordedSteadyAt = recorded[meta.steadyFromPoll]?.scheduledAt ?? Infinity;
  const shiftMs = Math.floor((steadyAt - recordedSteadyAt) / intervalMs) * intervalMs;
  // The very last may stand for less than an interval.
  const polls = thinOut(recorded, intervalMs).slice(0, -1);
  const all = toSteps(polls.map((poll) => ({ ...poll, scheduledAt: poll.scheduledAt + shiftMs })));
  const timeOf = ({ poll }: Step) => poll.scheduledAt;
  // Up to the first round, a step holds all that had happened before the recording.
  const steps = all.slice(all.findIndex(({ round }) => round) + 1);
  const faultsAt = (meta.episodes[0]?.startedAt ?? 0) + shiftMs;
  const calm = steps.filter((step) => isWhole(step) && timeOf(step) <= faultsAt);
  const steady = steps.filter((step) => isWhole(step) && timeOf(step) >= steadyAt);
  const [first, last] = [calm.find(({ round }) => round), steady.findLast(({ round }) => round)];
  if (!first || !last) {
    throw new Error(
      'The demo recording needs a round of offsets while calm, and one while steady.',
    );
  }

  const rounds = steps.flatMap((step) =>
    step.round ? { at: timeOf(step), round: step.round } : [],
  );
  const surroundings = { calm, rounds, intervalMs, noise: createNoise('playback') };
  const roundMs = POLLS_A_ROUND * intervalMs;
  const roundAt = (at: number, joint: Step) =>
    (at - timeOf(joint)) % roundMs === 0 ? roundMs / SECOND_MS : null;

  const before = createImproviser({ steps: calm, joint: first }, surroundings);
  const start = timeOf(first) - Math.ceil((timeOf(first) - from) / roundMs) * roundMs;
  for (let at = start; at < timeOf(first); at += intervalMs) yield before(at, roundAt(at, first));
  yield* steps.slice(steps.indexOf(first), steps.indexOf(last) + 1);
  const after = createImproviser({ steps: steady, joint: last }, surroundings);
  for (let at = timeOf(last) + intervalMs; ; at += intervalMs) yield after(at, roundAt(at, last));
}

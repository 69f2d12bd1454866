import { sumBy } from 'es-toolkit';
import type { Coverage, Finding, Incident } from './finding';
import { MINUTE_MS, type TimeRange } from './time-range';

/** Read before a stretch of the past and not stored, so that its rules have baselines. */
export const LEAD_IN_MS = 30 * MINUTE_MS;

/** The polls with `from <= at < to`. */
export type Stretch = TimeRange;

/** A stretch whose samples are being written. */
export interface BegunStretch extends Stretch {
  /** Time up to this is counted by an earlier poll. */
  countedUntil: number;
  /** It has live polls, which got no metrics. */
  hasBlindPolls: boolean;
  /** The samples before this are stored. It moves in the transaction that stores them. */
  writtenTo: number;
  /** Its findings are stored too. */
  isJudged: boolean;
}

export interface BackfillProgress {
  /** How far back it was asked to read. */
  from: number;
  /** What is still to be read, oldest first. */
  unread: Stretch[];
  /** Of what there was to read when it last had nothing to do. */
  readShare: number;
  /** Set where Prometheus holds nothing from before this, though more was asked for. */
  heldFrom: number | null;
  /** Why it is waiting. */
  problem: string | null;
}

export interface BackfillState {
  /** When the cluster was first given a Prometheus. `--backfill` counts back from then. */
  startedAt: number;
  /** The first live poll. */
  watchedSince: number;
  /** When samples were last written, or a stretch was begun. */
  workedAt: number;
  read: Stretch[];
  begun: BegunStretch[];
  /** Of the stretches that were finished since it last had nothing to do. */
  doneMs: number;
  /** Null once the cluster has no Prometheus. */
  progress: BackfillProgress | null;
}

/** What is stored in and around a stretch. Findings have all their spells. */
export interface Neighbours {
  findings: Finding[];
  incidents: Incident[];
  coverage: Coverage[];
  lastPollAt: number;
}

/** The changes that add a stretch's judgement to its neighbours'. */
export interface Stitched {
  findings: Finding[];
  /** Measurements that now belong to another finding. */
  moves: { fromId: string; toId: string; since: number; until: number }[];
  goneFindings: string[];
  incidents: Incident[];
  goneIncidents: string[];
  coverage: Coverage[];
  /** By `since`. */
  goneCoverage: number[];
}

export const phaseOf = ({ unread, problem }: BackfillProgress): 'reading' | 'waiting' | 'done' =>
  unread.length === 0 ? 'done' : problem === null ? 'reading' : 'waiting';

export const lengthOf = (stretches: readonly Stretch[]): number =>
  sumBy(stretches, ({ from, to }) => to - from);

/** Oldest first, with those that touch made one. */
export function unite(stretches: readonly Stretch[]): Stretch[] {
  const united: Stretch[] = [];
  for (const { from, to } of stretches.toSorted((a, b) => a.from - b.from)) {
    const last = united.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else if (from < to) united.push({ from, to });
  }
  return united;
}

export const without = (stretches: readonly Stretch[], holes: readonly Stretch[]): Stretch[] =>
  holes.reduce<Stretch[]>(
    (rest, hole) =>
      rest
        .flatMap(({ from, to }) => [
          { from, to: Math.min(to, hole.from) },
          { from: Math.max(from, hole.to), to },
        ])
        .filter(({ from, to }) => from < to),
    unite(stretches),
  );

export const within = (stretches: readonly Stretch[], { from, to }: TimeRange): Stretch[] =>
  without(stretches, [
    { from: -Infinity, to: from },
    { from: to, to: Infinity },
  ]);

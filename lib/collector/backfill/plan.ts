import {
  lengthOf,
  unite,
  within,
  without,
  type BackfillProgress,
  type BackfillState,
  type BegunStretch,
  type Stretch,
} from '@/lib/model/backfill';
import { DAY_MS, HOUR_MS, SECOND_MS } from '@/lib/model/time-range';
import { FIVE_MINUTES, floorTo, TIERS } from '@/lib/store/series/tiers';

export interface Wanted {
  /** Of which no metrics are stored. */
  missing: Stretch[];
  /** As far back as was asked. */
  from: number;
  /** Where Prometheus has been found to hold nothing. */
  empty: Stretch[];
  lastPollAt: number;
}

/** Oldest first. What is begun is among it until all of it can be seen. */
export function unreadOf({ read, begun }: BackfillState, wanted: Wanted): Stretch[] {
  const asked = within(wanted.missing, { from: wanted.from, to: wanted.lastPollAt });
  return unite([
    ...without(asked, [...read, ...wanted.empty]).filter(({ from, to }) => to - from > SECOND_MS),
    ...begun,
  ]);
}

/** It ends in the last hour, which is what people ask about first. */
export const isRecent = ({ to }: Stretch, lastPollAt: number): boolean => to > lastPollAt - HOUR_MS;

/** The newest first: the last hour, and then each UTC day. One that was begun keeps its bounds. */
export function nextStretch(state: BackfillState, wanted: Wanted): BegunStretch | Stretch | null {
  const begun = state.begun.toSorted((a, b) => a.to - b.to).at(-1);
  const gap = without(unreadOf(state, wanted), state.begun).at(-1);
  if (!gap || (begun && begun.to > gap.to)) return begun ?? null;
  const from = isRecent(gap, wanted.lastPollAt)
    ? floorTo(wanted.lastPollAt - HOUR_MS, TIERS[FIVE_MINUTES].periodMs)
    : floorTo(gap.to - 1, DAY_MS);
  return { from: Math.max(from, gap.from), to: gap.to };
}

export function withProgress(
  state: BackfillState,
  progress: Omit<BackfillProgress, 'readShare'>,
): BackfillState {
  const unreadMs = lengthOf(progress.unread);
  const writtenMs = lengthOf(
    state.begun.map(({ from, to, writtenTo }) => ({ from, to: Math.min(to, writtenTo) })),
  );
  const doneMs = unreadMs === 0 ? 0 : state.doneMs;
  // What is written has yet to be judged and folded.
  const readShare = unreadMs === 0 ? 1 : Math.min(0.99, (doneMs + writtenMs) / (doneMs + unreadMs));
  return { ...state, doneMs, progress: { ...progress, readShare } };
}

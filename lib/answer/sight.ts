import { sum } from 'es-toolkit';
import { lengthOf, within } from '@/lib/model/backfill';
import type { BlindSpot, CheckMade, Coverage } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { freshForMs, gapAfterMs } from '@/lib/diagnosis/coverage';
import type { Words } from '@/lib/model/words';
import { say } from '@/lib/text/words';
import { groupBy } from '@/lib/analysis/group-by';
import type { AnswerFacts } from './answer-facts';
import { asToldTo } from './caveats';
import { touches, type Scope } from './scope';

/** Of the range, for a verdict of `healthy`; more is asked of one whose end was not seen. */
const ENOUGH = { withEnd: 0.5, withoutEnd: 0.9 };
/** The first rates take two polls, which is not worth a mention once it has passed. */
const BRIEF_POLLS = 2;
/** A range that ends later than this long ago is about the present. Any other is told the same for ever. */
const LIVE_MS = 3_000;
const UNWATCHED = 'The cluster is no longer watched.';

/** How well a range was seen. */
export interface Sight {
  /** The range ends about now. */
  live: boolean;
  /** The essential checks were made at its end. */
  seesEnd: boolean;
  /** Why the verdict cannot be `healthy`; null if it can. */
  shortfall: Words | null;
  /** The times at which the essential checks were made. */
  measured: TimeRange[];
  measuredMs: number;
  /** Says so where that is not the whole range. */
  caveat: string | null;
  made: CheckMade[];
  blindSpots: BlindSpot[];
}

export interface Span extends TimeRange {
  run: Coverage;
  ms: number;
  holdsEnd: boolean;
}

/** A poll speaks for the interval before it, and the latest one also for a little while after. */
export function spansOf(coverage: Coverage[], { from, to }: TimeRange, now: number): Span[] {
  return coverage.flatMap((run, index) => {
    const next = coverage[index + 1];
    const start = Math.max(run.since - run.intervalMs, coverage[index - 1]?.until ?? -Infinity);
    const fresh = run.until + freshForMs(run.intervalMs);
    const joined =
      next && next.since <= run.until + gapAfterMs(Math.max(run.intervalMs, next.intervalMs))
        ? next.since - next.intervalMs
        : null;
    const end = Math.max(
      run.until,
      joined ?? (!next && now <= fresh ? now : run.until + run.intervalMs),
    );
    if (start > to || end < from || (next && end === from && from < to)) return [];
    const part = { from: Math.max(start, from), to: Math.min(end, to) };
    return { run, ...part, ms: part.to - part.from, holdsEnd: end >= to };
  });
}

const totalMs = (spans: Span[]) => sum(spans.map(({ ms }) => ms));
const identity = ({ kind, brokers }: BlindSpot) => `${kind} ${brokers.join()}`;
const missing = (summary: string, essential: boolean): BlindSpot => ({
  kind: 'coverage',
  summary,
  brokers: [],
  essential,
});

function earlierBlindSpots(
  spans: Span[],
  spotsOf: (span: Span) => BlindSpot[],
  listed: BlindSpot[],
) {
  const pairs = spans.flatMap((span) => spotsOf(span).map((spot) => ({ span, spot })));
  return [...groupBy(pairs, ({ spot }) => identity(spot))].flatMap(([key, group]) => {
    const [{ span, spot }] = group;
    const ms = totalMs(group.map((pair) => pair.span));
    const brief = ms <= BRIEF_POLLS * span.run.intervalMs && ms < totalMs(spans) / 2;
    if (brief || listed.some((other) => identity(other) === key)) return [];
    const summary = say`For ${formatDuration(ms)} of this range: ${spot.summary}`;
    return { ...spot, summary, essential: false };
  });
}

/** A broker whose traffic was out of sight all along may serve the scope too. */
function brokersToSee({ brokers, inferred }: Scope, spans: Span[]): number[] | null {
  if (!brokers || !inferred) return brokers;
  const unseen = spans.map(({ run }) =>
    run.blindSpots
      .filter(({ kind }) => kind === 'coverage' || kind === 'client-throttled')
      .flatMap((spot) => spot.brokers),
  );
  return [...brokers, ...unseen.reduce((always, ids) => always.filter((id) => ids.includes(id)))];
}

export function sightOf(
  spans: Span[],
  {
    range,
    now,
    scope,
    unwatched,
    whyUncollected,
    unread = [],
  }: { range: TimeRange; now: number; scope: Scope } & Pick<
    AnswerFacts,
    'unwatched' | 'whyUncollected' | 'unread'
  >,
): Sight {
  const last = spans.at(-1);
  const unreadMs = lengthOf(within(unread, range));
  const isUnread = (at: number) => unread.some(({ from, to }) => from <= at && at <= to);
  if (!last) {
    const isComing = unreadMs > 0 || isUnread(range.to);
    const shortfall = isComing
      ? 'This range has not been read from Prometheus yet.'
      : (whyUncollected ??
        `Nothing was collected in this range.${unwatched ? ` ${UNWATCHED}` : ''}`);
    const advice = unwatched
      ? 'Pick an earlier range.'
      : whyUncollected
        ? 'Pick another range. Times without a zone are in UTC.'
        : 'Check that the collector is running, or pick another range.';
    const blindSpots = [missing(`${shortfall} ${isComing ? 'Ask again later.' : advice}`, true)];
    const nothing = { measured: [], measuredMs: 0, caveat: null, made: [] };
    return {
      live: now - range.to <= LIVE_MS,
      seesEnd: false,
      shortfall,
      ...nothing,
      blindSpots,
    };
  }

  const brokers = brokersToSee(scope, spans);
  const spotsOf = ({ run }: Span) =>
    run.blindSpots.filter((spot) => touches(brokers, spot.brokers));
  const essentialOf = (span: Span) => spotsOf(span).filter(({ essential }) => essential);
  const rangeMs = range.to - range.from;
  const polledMs = totalMs(spans);
  const measured = spans.filter((span) => essentialOf(span).length === 0);
  const seenMs = totalMs(measured);
  const live = now - range.to <= LIVE_MS;
  const seesEnd = last.holdsEnd && essentialOf(last).length === 0;
  // On a live view, time before the collector started only qualifies the answer.
  const enough = seesEnd
    ? seenMs >= ENOUGH.withEnd * (live ? polledMs : rangeMs)
    : !live && seenMs > ENOUGH.withoutEnd * rangeMs;

  const blindSpots = spotsOf(last)
    .flatMap((spot) => asToldTo(scope, spot))
    .sort((a, b) => Number(b.essential) - Number(a.essential));
  blindSpots.push(...earlierBlindSpots(spans, essentialOf, blindSpots));
  const unpolledMs = rangeMs - polledMs - unreadMs;
  const unpolled = unpolledMs > BRIEF_POLLS * last.run.intervalMs;
  const notYet = `${formatDuration(unreadMs)} of this range has not been read from Prometheus yet.`;
  const endsUnread = !last.holdsEnd && unreadMs > 0 && isUnread(range.to);
  if (unreadMs > 0) blindSpots[endsUnread ? 'unshift' : 'push'](missing(notYet, !enough));
  if (!last.holdsEnd && !endsUnread) {
    const silence = formatDuration(range.to - last.run.until);
    const summary = `Nothing was collected in the last ${silence} of this range. ${unwatched ? UNWATCHED : (whyUncollected ?? 'Check that the collector is running.')}`;
    blindSpots.unshift(missing(summary, !enough));
  } else if (unpolled) {
    const summary = `Nothing was collected for ${formatDuration(unpolledMs)} of this range.`;
    blindSpots.push(missing(summary, false));
  }
  const caveat = `${seenMs > 0 ? `Only ${formatDuration(seenMs)}` : 'No part'} of this range of ${formatDuration(rangeMs)} was measured in full.${unreadMs > 0 && (enough || !endsUnread) ? ` ${notYet}` : ''}`;
  const tooLittle = `${caveat} Nothing was found in that time.`;
  return {
    live,
    seesEnd,
    shortfall: enough ? null : seesEnd ? tooLittle : (blindSpots[0]?.summary ?? tooLittle),
    measured,
    measuredMs: seenMs,
    caveat:
      rangeMs - seenMs > gapAfterMs(last.run.intervalMs) + last.run.intervalMs ? caveat : null,
    made: last.run.made,
    blindSpots,
  };
}

import { maxBy, sumBy } from 'es-toolkit';
import { CAUSES } from '@/lib/causes/causes';
import type { Coverage, FindingKind } from '@/lib/model/finding';
import { isSparse } from '@/lib/model/sparse-polls';
import { SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { clause, say, time } from '@/lib/text/words';
import { touches, type Scope } from './scope';
import type { Span } from './sight';

/** Signs of trouble in less of a range than this only qualify a verdict of `healthy`. */
const TELLING_SHARE = 0.05;
/** Readings that only graze a range are about the time beside it. */
const LEAST_OVERLAP = 0.25;
/** From this interval on, an answer says what it can have missed. */
const COARSE_MS = 30 * SECOND_MS;

/** A time in which something may have been wrong. */
export interface Suspicion extends TimeRange {
  kind: FindingKind;
  brokers: number[];
  run: Coverage;
}

const overlapMs = (range: TimeRange, { from, to }: TimeRange) =>
  Math.min(to, range.to) - Math.max(from, range.from);

const bearsOn = (range: TimeRange, one: Suspicion) =>
  overlapMs(range, one) >= LEAST_OVERLAP * Math.min(one.run.intervalMs, range.to - range.from);

/** The signs that bear on the range and reach the one who asks. `present` is the run that speaks for now. */
export function suspicionsIn(
  coverage: Coverage[],
  range: TimeRange,
  scope: Scope,
  present?: Coverage,
): Suspicion[] {
  return coverage
    .flatMap((run) =>
      (run.signs ?? []).map(({ fromMs, toMs, ...sign }) => ({
        ...sign,
        run,
        from: run.since + fromMs,
        to: run.until + toMs,
      })),
    )
    .filter((one) => one.run === present || bearsOn(range, one))
    .filter(({ brokers }) => touches(scope.brokers, brokers))
    .filter(({ kind }) => !scope.traffic || CAUSES[kind].hurts.includes(scope.traffic));
}

function tell({ kind, brokers, from, to, run }: Suspicion): Words {
  const where = brokers.length > 0 ? say` on ${named.brokers(brokers)}` : '';
  return say`Between ${time(from)} and ${time(to)} the metrics hinted at trouble${where} (${clause(CAUSES[kind].title)}), but readings ${formatDuration(run.intervalMs)} apart cannot show just when, or whether it lasted.`;
}

const longestInterval = (spans: Span[]) =>
  spans.reduce((most, { run }) => Math.max(most, run.intervalMs), 0);

const readEvery = (intervalMs: number) =>
  `The metrics were read only every ${formatDuration(intervalMs)}`;

export function ofCoarseReadings(spans: Span[]): string | null {
  const intervalMs = longestInterval(spans);
  if (intervalMs < COARSE_MS) return null;
  return `${readEvery(intervalMs)}, so times are rough, and briefer trouble can be missed.`;
}

/** What readings that lie far apart leave open. `doubt` rules out `healthy`. */
export function sparseSight(
  unexplained: Suspicion[],
  spans: Span[],
  range: TimeRange,
  present?: Coverage,
): { doubt: Words | null; caveat: Words | null } {
  const rangeMs = range.to - range.from;
  const told =
    unexplained.find(({ run }) => run === present) ??
    maxBy(unexplained, (one) => overlapMs(range, one));
  const intervalMs = longestInterval(spans);
  const tooShort =
    isSparse(intervalMs) && rangeMs > 0 && rangeMs < intervalMs
      ? `${readEvery(intervalMs)}, which is longer than this range. Ask about a longer one.`
      : null;
  if (!told) return { doubt: tooShort, caveat: tooShort ?? ofCoarseReadings(spans) };
  const insideMs = sumBy(unexplained, (one) => overlapMs(range, one));
  const caveat = tell(told);
  const isTelling = told.run === present || insideMs >= TELLING_SHARE * rangeMs;
  return { doubt: isTelling ? caveat : tooShort, caveat };
}

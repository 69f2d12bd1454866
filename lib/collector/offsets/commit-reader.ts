import { hasReadAll, type LogPosition, type PositionState } from '@/lib/model/log-position';
import { offsetDistance } from '@/lib/model/offset-distance';
import { KEEPING_UP_SECONDS } from '@/lib/model/offsets-clock';
import type { Log } from './logs';
import type { OffsetHistory } from './offset-history';
import { deadlineOf, hasPolicy } from './retention';

/** A consumer that seems to have become this much faster just as records went has jumped over them. */
const LEAP = 3;

/** One partition in one round. */
export interface Commit {
  log: Log;
  offset: string;
  earlierOffset: string | null;
  passedSeconds: number;
  history: OffsetHistory | undefined;
}

export interface CommitReading {
  lagRecords: number | null;
  lagSeconds: number | null;
  position: LogPosition | null;
}

/** What earlier rounds showed of one partition. Most have nothing to keep. */
interface Memory {
  /** It has read all up to here, though it has not committed so far. */
  readTo?: string;
  /** Where it stood before it was moved back. */
  furthest?: string;
  /** Set while retention was about to reach it. */
  atRisk?: { consumedPerSec: number; seconds: number };
}

const later = (a: string, b: string | undefined) =>
  b !== undefined && offsetDistance(a, b) > 0 ? b : a;

/**
 * Reads one group's commits on one topic. Consumers commit their position, their last record + 1,
 * or by mistake that record's own offset, and only the first ever passes a transaction marker.
 */
export class CommitReader {
  private memories: Map<number, Memory> | undefined;
  /** It was seen to rest at the very end, so it commits past its last record and any marker. */
  private restsAtEnd = false;
  private passesLastRecord = false;

  /** For each partition, before any is read: one that rests tells how the others commit. */
  noteRest(distance: number, markers: number | undefined): void {
    this.restsAtEnd ||= distance === 0;
    this.passesLastRecord ||= distance === 0 || (distance === 1 && Boolean(markers));
  }

  /** How far short it may be of an offset up to which it has read every record. */
  private slack(markers: number | undefined): number {
    return (markers ?? Number(!this.restsAtEnd)) + Number(!this.passesLastRecord);
  }

  private stateAtEnd({ log, offset }: Commit, readTo: string): PositionState | null {
    const { endOffset, stableOffset = endOffset, tail } = log;
    const isAt = (target: string, from: string, markers?: number) =>
      offsetDistance(from, target) <= this.slack(markers);
    if (stableOffset !== endOffset && offsetDistance(offset, stableOffset) >= 0)
      return readTo === stableOffset || isAt(stableOffset, offset) ? 'held' : null;
    if (tail && offsetDistance(offset, endOffset) <= tail.markers) return 'markers';
    if (isAt(endOffset, offset, tail?.markers)) return 'last-record';
    return tail?.abortedFrom && isAt(tail.abortedFrom, readTo) ? 'aborted' : null;
  }

  /** Null where the log start was not read. */
  private lost({ log }: Commit, readTo: string): number | null {
    if (log.startOffset === undefined) return null;
    // Compaction takes only what a newer record replaces.
    if (hasPolicy(log, 'compact') && !hasPolicy(log, 'delete')) return 0;
    const gap = offsetDistance(readTo, log.startOffset);
    return gap > this.slack(undefined) ? gap : 0;
  }

  /** A running consumer whose offset is deleted moves on within moments, so no round sees it there. */
  private skipped({ log, offset, earlierOffset, passedSeconds }: Commit, { atRisk }: Memory) {
    if (!atRisk || atRisk.seconds > passedSeconds || !earlierOffset || !log.startOffset) return 0;
    const gap = offsetDistance(earlierOffset, log.startOffset);
    const hasLeapt = gap > LEAP * atRisk.consumedPerSec * passedSeconds + this.slack(undefined);
    return hasLeapt && offsetDistance(log.startOffset, offset) >= 0 ? gap : 0;
  }

  /** What is still true of the past: a topic that was made anew has none. */
  private recall({ log, offset, earlierOffset }: Commit): Memory {
    const { readTo, furthest, atRisk } = this.memories?.get(log.partition) ?? {};
    const isAhead = (other: string | undefined): other is string =>
      other !== undefined &&
      offsetDistance(offset, other) > 0 &&
      offsetDistance(other, log.endOffset) >= 0;
    const before = earlierOffset === null ? furthest : later(earlierOffset, furthest);
    return {
      readTo: offset === earlierOffset && isAhead(readTo) ? readTo : undefined,
      furthest: isAhead(before) ? before : undefined,
      atRisk,
    };
  }

  private remember(partition: number, memory: Memory): void {
    if (memory.readTo ?? memory.furthest ?? memory.atRisk)
      (this.memories ??= new Map()).set(partition, memory);
    else this.memories?.delete(partition);
  }

  read(commit: Commit): CommitReading {
    const { log, offset, earlierOffset, passedSeconds, history } = commit;
    const { partition, endOffset } = log;
    // A commit is read after the end and may be ahead of it, but not one from the round before.
    const isPastEnd = offsetDistance(endOffset, offset) > 0;
    if (isPastEnd && earlierOffset && offsetDistance(endOffset, earlierOffset) > 0) {
      this.remember(partition, {});
      const position = { state: 'past-end', lostRecords: 0, secondsUntilDeleted: null } as const;
      return { lagRecords: null, lagSeconds: null, position };
    }

    const memory = this.recall(commit);
    const readTo = memory.readTo ?? offset;
    const oldest = later(readTo, log.startOffset);
    const lagRecords = Math.max(0, offsetDistance(later(offset, log.startOffset), endOffset));
    const isLeft = offsetDistance(oldest, endOffset) > 0;
    const age = isLeft ? (history?.ageSeconds(partition, Number(oldest)) ?? null) : 0;
    const seemsBehind = age === null || age > KEEPING_UP_SECONDS;
    const needsExplaining = lagRecords > 0 && (seemsBehind || offset === earlierOffset);
    const atEnd = needsExplaining ? this.stateAtEnd(commit, readTo) : null;
    const lagSeconds = hasReadAll(atEnd) ? 0 : age;
    const isBehind = seemsBehind && !hasReadAll(atEnd);

    const unread = later(oldest, memory.furthest);
    const deadline =
      isBehind && offsetDistance(unread, endOffset) > 0
        ? deadlineOf(log, unread, {
            watchedSeconds: history?.watchedAgeSeconds(partition, Number(unread)) ?? null,
            producedPerSec: history?.lastRate(partition) ?? null,
          })
        : null;
    const skipped = this.skipped(commit, memory);
    const moved = earlierOffset === null ? 0 : offsetDistance(earlierOffset, offset);
    this.remember(partition, {
      readTo: hasReadAll(atEnd) ? endOffset : memory.readTo,
      furthest: memory.furthest,
      atRisk:
        deadline && moved > 0 && !skipped && deadline.seconds <= 2 * passedSeconds
          ? { consumedPerSec: moved / passedSeconds, seconds: deadline.seconds }
          : undefined,
    });

    let state = atEnd;
    if (skipped) state = 'overtaken';
    else if (memory.furthest) state ??= 'rewound';
    else if (isBehind && hasPolicy(log, 'compact')) state ??= 'compacted';
    const lostRecords = skipped || this.lost(commit, later(readTo, memory.furthest));
    if (!state && !deadline && lostRecords === 0) return { lagRecords, lagSeconds, position: null };
    const secondsUntilDeleted = deadline?.seconds ?? null;
    const position = { state, lostRecords, secondsUntilDeleted, retention: deadline ?? undefined };
    return { lagRecords, lagSeconds, position };
  }
}

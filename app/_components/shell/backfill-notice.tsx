import { phaseOf, type BackfillProgress } from '@/lib/model/backfill';
import type { TimeRange } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { isAllUnread, unreadMsIn } from '@/lib/queries/backfill';
import { Link } from '../link';
import { Notice } from '../notice';
import { Time } from '../time';

/** One line while the past is being read, and a notice where that concerns the range or has stopped. */
export function BackfillNotice({
  progress,
  range,
  setup,
}: {
  progress: BackfillProgress;
  range: TimeRange;
  /** The address of the Setup page, for those who may see it. */
  setup: string | null;
}) {
  const { unread, readShare, heldFrom, problem } = progress;
  const newest = unread.at(-1);
  if (!newest) {
    const isCutShort = heldFrom !== null && range.from < heldFrom && heldFrom <= range.to;
    return (
      isCutShort && (
        <p className="text-muted text-[13px]">
          Prometheus held none of this cluster’s metrics from before <Time at={heldFrom} />.
        </p>
      )
    );
  }
  const status = (
    <>
      {Math.floor(100 * readShare)} % read, and complete from <Time at={newest.to} /> on.
    </>
  );
  const unreadMs = unreadMsIn(progress, range);
  // Where all of it is unread, the page itself says so.
  const ofRange =
    !isAllUnread(progress, range) &&
    unreadMs > 0 &&
    `${formatDuration(unreadMs)} of this range has not been read from Prometheus yet.`;
  if (phaseOf(progress) === 'waiting') {
    return (
      <Notice tone="warning" title="Backfill is waiting.">
        {ofRange} It keeps trying.{' '}
        {setup && (
          <>
            <Link href={setup}>Setup</Link> checks the source.
          </>
        )}
        <p className="whitespace-pre-wrap">{problem}</p>
      </Notice>
    );
  }
  if (ofRange) return <Notice title={ofRange}>Backfill takes the newest first: {status}</Notice>;
  return (
    <p className="text-muted flex flex-wrap items-center gap-x-2 text-[13px]">
      <span aria-hidden className="h-1.5 w-20 overflow-hidden rounded-full bg-current/20">
        <span className="block h-full bg-current" style={{ width: `${100 * readShare}%` }} />
      </span>
      <span>Reading history from Prometheus: {status}</span>
    </p>
  );
}

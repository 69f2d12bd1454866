'use client';

import {
  formatClock,
  formatDay,
  formatMoment,
  formatSpan,
  formatTimestamp,
  formatZone,
} from '@/app/_lib/clock';
import type { TimeRange } from '@/lib/model/time-range';
import { useZone } from './preferences';

const FORMATS = { moment: formatMoment, clock: formatClock, day: formatDay };

/** A moment on the reader's clock. */
export function Time({ at, as = 'moment' }: { at: number; as?: keyof typeof FORMATS }) {
  const zone = useZone();
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={`${formatTimestamp(at, zone)} ${formatZone(at, zone)}`}
      className="whitespace-nowrap tabular-nums"
    >
      {FORMATS[as](at, zone)}
    </time>
  );
}

export function TimeSpan({ range }: { range: TimeRange }) {
  const zone = useZone();
  return (
    <span className="tabular-nums">
      {formatSpan(range, zone)} {formatZone(range.to, zone)}
    </span>
  );
}

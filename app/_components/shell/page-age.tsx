'use client';

import { useEffect, useState } from 'react';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { Time } from '../time';

const TICK_MS = 10 * SECOND_MS;
const STALE_MS = 40 * SECOND_MS;

/** Says so when a live page has not been refreshed for a while. It floats, so that nothing moves. */
export function PageAge({ renderedAt }: { renderedAt: number }) {
  const [ageMs, setAgeMs] = useState(0);
  useEffect(() => {
    // Counted from here, because the browser's clock may disagree with the server's.
    const shownAt = Date.now();
    const timer = setInterval(() => setAgeMs(Date.now() - shownAt), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  if (ageMs < STALE_MS) return null;
  return (
    <p className="border-warn/25 bg-warn-soft pointer-events-none fixed right-3 bottom-3 z-30 m-0 rounded-lg border px-3 py-1.5 text-[13px] shadow-lg print:hidden">
      This page is {formatDuration(ageMs)} old, from <Time at={renderedAt} as="clock" />.
    </p>
  );
}

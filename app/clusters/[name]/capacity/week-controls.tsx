'use client';

import { ChevronLeft, ChevronRight, Printer } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { useZone } from '@/app/_components/preferences';
import { useNavigation } from '@/app/_components/use-navigation';
import { formatDate, fromWallClock, zoneOffsetMs } from '@/app/_lib/clock';
import { DAY_MS } from '@/lib/model/time-range';
import { DateField } from './date-field';

interface WeekControlsProps {
  to: number;
  now: number;
  /** The zone in which the server wrote the review. */
  writtenIn: string;
}

export function WeekControls({ to, now, writtenIn }: WeekControlsProps) {
  const [zone, router] = [useZone(), useRouter()];
  const { change, progress } = useNavigation();

  // On a first visit the server does not know the zone. Its cookie is set by a later effect.
  useEffect(() => {
    if (zone === writtenIn) return;
    const timer = setTimeout(() => router.refresh());
    return () => clearTimeout(timer);
  }, [zone, writtenIn, router]);

  function endAt(wallClock: number) {
    const end = fromWallClock(wallClock, zone);
    change({ from: null, to: end >= now ? null : new Date(end).toISOString() });
  }
  const shift = (days: number) => endAt(to + zoneOffsetMs(to, zone) + days * DAY_MS);
  const dateOf = (at: number) => formatDate(at, zone);

  return (
    <>
      {progress}
      <button type="button" className="button" aria-label="Week before" onClick={() => shift(-7)}>
        <ChevronLeft aria-hidden className="size-3.5" />
      </button>
      <DateField
        label="Last day of the week"
        value={dateOf(to - 1)}
        max={dateOf(now)}
        onPick={(day) => endAt(day + DAY_MS)}
      />
      <button
        type="button"
        className="button disabled:opacity-40"
        aria-label="Week after"
        disabled={to >= now}
        onClick={() => shift(7)}
      >
        <ChevronRight aria-hidden className="size-3.5" />
      </button>
      <button type="button" className="button" onClick={() => print()}>
        <Printer aria-hidden className="size-3.5" />
        Print
      </button>
    </>
  );
}

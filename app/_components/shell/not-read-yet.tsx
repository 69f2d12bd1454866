'use client';

import { usePathname, useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import { SECOND_MS } from '@/lib/model/time-range';
import { EmptyState } from '../empty-state';

const REFRESH_MS = 5 * SECOND_MS;
const HAS_OWN_RANGE = /^\/clusters\/[^/]+\/(setup|alerts|capacity|incidents\/)/;

/** Stands in for a page whose whole range a backfill has yet to read, as its empty lists would be untrue. */
export function NotReadYet({ children }: { children: ReactNode }) {
  const router = useRouter();
  const hasOwnRange = HAS_OWN_RANGE.test(usePathname());
  useEffect(() => {
    if (hasOwnRange) return;
    const timer = setInterval(() => router.refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [router, hasOwnRange]);
  if (hasOwnRange) return children;
  return (
    <EmptyState title="This range has not been read from Prometheus yet.">
      <p>The newest time is read first. This page fills in by itself once its turn has come.</p>
    </EmptyState>
  );
}

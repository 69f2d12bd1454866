'use client';

import { useRouter } from 'next/navigation';
import { useEffect } from 'react';

const AFTER_MS = 2000;

/** For a page that is not live, while part of it is still being worked out. */
export function RefreshOnce() {
  const router = useRouter();
  useEffect(() => {
    const timer = setTimeout(() => router.refresh(), AFTER_MS);
    return () => clearTimeout(timer);
  }, [router]);
  return null;
}

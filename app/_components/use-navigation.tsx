'use client';

import { useRouter, useSearchParams } from 'next/navigation';
import { useTransition } from 'react';
import { changeQuery, type QueryChanges } from '@/app/_lib/search-params';
import { Loading } from './loading';

/** Moves to another view of the page. Render `progress` to show that it is on its way. */
export function useNavigation() {
  const router = useRouter();
  const query = Object.fromEntries(useSearchParams());
  const [pending, startTransition] = useTransition();
  return {
    query,
    progress: <Loading when={pending} />,
    open: (href: string) => startTransition(() => router.push(href)),
    change: (changes: QueryChanges, history: 'push' | 'replace' = 'push') =>
      startTransition(() => router[history](changeQuery(query, changes), { scroll: false })),
  };
}

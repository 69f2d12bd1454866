import { useRouter, useSearchParams } from 'next/navigation';
import { changeQuery } from '@/app/_lib/search-params';
import { isChosen } from './chart-line';

/**
 * Which of these lines the reader has singled out. The choice is in the URL, so it holds for every
 * chart that has such a line, and for a colleague.
 */
export function useIsolated(labels: string[], isCrowded: boolean) {
  const router = useRouter();
  const query = Object.fromEntries(useSearchParams());
  const isolated = labels.filter((label) => isChosen(label, query.only));
  function isolate(chosen: string[]) {
    // Next follows the browser's history without asking the server again.
    history.replaceState(null, '', changeQuery(query, { only: chosen.join('|') || null }));
    // Another chart may have that line in its band, and only the server can take it out.
    if (isCrowded) router.refresh();
  }
  return [isolated, isolate] as const;
}

import { useSearchParams } from 'next/navigation';
import { changeQuery } from '@/app/_lib/search-params';

/**
 * Which of these lines the reader has singled out. The choice is in the URL, so it holds for every
 * chart that has such a line, and for a colleague.
 */
export function useIsolated(labels: string[]) {
  const query = Object.fromEntries(useSearchParams());
  const isolated = labels.filter((label) => `|${query.only ?? ''}|`.includes(`|${label}|`));
  // Next follows the browser's history without asking the server again.
  const isolate = (chosen: string[]) =>
    history.replaceState(null, '', changeQuery(query, { only: chosen.join('|') || null }));
  return [isolated, isolate] as const;
}

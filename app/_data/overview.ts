import { parseTimeRange } from '@/lib/model/time-range';
import type { Verdict } from '@/lib/model/triage';
import { getStore } from './store';
import { loadTriage } from './triage';

const WORST_FIRST: Verdict[] = ['both', 'slow', 'throttled', 'unknown', 'healthy'];

export async function loadOverview(query: { from?: string; to?: string }) {
  const [store, now] = [await getStore(), Date.now()];
  const range = parseTimeRange(query, now);
  const clusters = await store.clusters();
  const judged = await Promise.all(
    clusters.map(async (cluster) => ({
      cluster,
      triage: await loadTriage(
        store,
        cluster,
        parseTimeRange(query, Math.max(now, cluster.lastPollAt ?? 0)),
        {},
      ),
    })),
  );
  judged.sort(
    (a, b) => WORST_FIRST.indexOf(a.triage.verdict) - WORST_FIRST.indexOf(b.triage.verdict),
  );
  return { judged, range, now };
}

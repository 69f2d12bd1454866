import { redirect } from 'next/navigation';
import { changeQuery } from '@/app/_lib/search-params';
import { DEFAULT_SPAN_MS, MINUTE_MS } from '@/lib/model/time-range';
import { demoSpanMs } from '@/lib/queries/demo-span';
import type { ClusterView } from './cluster-view';

/** Once a demo has run for a while, its faults have left the default range. Triage then opens on a longer one. */
export async function keepDemoFaultsInView(view: ClusterView): Promise<void> {
  const { cluster, query } = view;
  if (!cluster.demo || query.from || query.to) return;
  const spanMs = await demoSpanMs(view);
  if (spanMs > DEFAULT_SPAN_MS)
    redirect(changeQuery(query, { from: `now-${spanMs / MINUTE_MS}m` }));
}

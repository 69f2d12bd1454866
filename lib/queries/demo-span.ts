import { DAY_MS, DEFAULT_SPAN_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { ClusterScope } from './scope';

const STEP_MS = 5 * MINUTE_MS;
const LEAD_MS = MINUTE_MS;
/** The demo's recorded faults all begin within this time of each other, and long after a simulated one. */
const RECORDED_MS = 30 * MINUTE_MS;
const LONGEST_MS = 7 * DAY_MS;

/** How long a range must be, up to the end of this one, to hold all of the demo's recorded faults. */
export async function demoSpanMs({ store, cluster, range: { to } }: ClusterScope): Promise<number> {
  const incidents = await store.incidents(cluster.id, { from: to - LONGEST_MS, to });
  const lasting = incidents.find(({ closedAt }) => closedAt === null);
  if (!lasting) return DEFAULT_SPAN_MS;
  const starts = incidents.map(({ openedAt }) => openedAt);
  const first = Math.min(...starts.filter((at) => at > lasting.openedAt - RECORDED_MS));
  const spanMs = Math.ceil((to - first + LEAD_MS) / STEP_MS) * STEP_MS;
  return spanMs > LONGEST_MS ? DEFAULT_SPAN_MS : Math.max(spanMs, DEFAULT_SPAN_MS);
}

import { moreSevereFirst } from '@/lib/analysis/capacity/review';
import type { ToldIncident } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import { loadIncidents } from '../incidents';
import { loadClusters, type Viewer } from '../scope';
import { askEachCluster } from './each-cluster';

export type FleetIncident = ToldIncident & { cluster: string };

/** Those that overlap the range: the open ones first, then by severity, then the newest. */
export async function loadFleetIncidents(viewer: Viewer, range: TimeRange) {
  const { replies, unread } = await askEachCluster(await loadClusters(viewer), async (cluster) =>
    (await loadIncidents({ ...viewer, cluster, range })).map((incident): FleetIncident => ({
      ...incident,
      cluster: cluster.name,
    })),
  );
  const incidents = replies
    .flat()
    .sort(
      (a, b) =>
        Number(a.closedAt !== null) - Number(b.closedAt !== null) ||
        moreSevereFirst(a, b) ||
        b.openedAt - a.openedAt,
    );
  return { incidents, unread };
}

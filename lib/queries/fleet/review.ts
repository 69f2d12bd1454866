import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { concludeFleet, type FleetReview } from '@/lib/analysis/capacity/fleet-review';
import { loadReview, type ReviewRequest } from '../review';
import { refuseMembers, type Viewer } from '../scope';
import { askEachCluster, clustersDuring } from './each-cluster';

/** The review of the week that ends at `to`, for every cluster that was still watched by then. */
export async function loadFleetReview(
  viewer: Viewer,
  request: ReviewRequest,
): Promise<FleetReview> {
  refuseMembers(viewer, 'The capacity review');
  const week = weekEndingAt(request.to);
  const clusters = (await clustersDuring(viewer, week)).filter(
    ({ retiredAt }) => retiredAt === null || retiredAt > week.to,
  );
  const { replies, unread } = await askEachCluster(clusters, (cluster) =>
    loadReview({ ...viewer, cluster }, request),
  );
  return concludeFleet({ week, zone: request.zone, reviews: replies, unread });
}

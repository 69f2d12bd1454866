import { Cron } from 'croner';
import type { ReviewMessage } from '@/lib/model/alert';
import type { AlertRoute, ReviewSchedule } from '@/lib/model/alert-route';
import type { Logger } from '@/lib/model/logger';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import type { Viewer } from '@/lib/queries/scope';
import type { WatchedCluster } from '@/lib/store/alerts/facts';
import type { Outbox } from '@/lib/store/alerts/outbox';
import { plainText } from '@/lib/text/plain-text';
import { clusterPath } from './plan/planned';
import { takesCluster } from './plan/route-match';

/** A review that fell due while nothing was running is still sent, up to this late. */
const CATCH_UP_MS = DAY_MS;
const RETRY_MS = 5 * MINUTE_MS;

export function lastDueAt({ cron, timeZone }: ReviewSchedule, now: number): number | null {
  const schedule = new Cron(cron, { timezone: timeZone });
  // It looks strictly before the moment given, and `now` may be the very time.
  const at = schedule.previousRuns(1, new Date(now - (now % SECOND_MS) + SECOND_MS))[0]?.getTime();
  return at !== undefined && now - at <= CATCH_UP_MS ? at : null;
}

const keyOf = (at: number) => `review-${at}`;

/** Null for a cluster that was not yet being watched at the time. */
async function reviewMessage(
  viewer: Viewer,
  name: string,
  to: number,
  zone: string,
): Promise<ReviewMessage | null> {
  const cluster = await viewer.store.cluster(name);
  const since =
    cluster && ((await viewer.store.backfill(cluster.id))?.watchedSince ?? cluster.firstPollAt);
  if (!cluster || (since ?? Infinity) > to) return null;
  const { loadReview } = await import('@/lib/queries/review');
  const { describeStanding } = await import('@/lib/analysis/capacity/actions/follow-up');
  const { reviewMarkdown } = await import('@/lib/review/markdown');
  const review = await loadReview({ ...viewer, cluster }, { to, zone });
  return {
    step: 'review',
    cluster: name,
    key: keyOf(to),
    path: `${clusterPath(name)}/capacity?to=${to}`,
    summary: `${plainText(review.summary)} ${review.sinceLastWeek}`,
    actions: review.actions.map(
      (action) => `${plainText(action.summary)} (${describeStanding(action)}.)`,
    ),
    markdown: reviewMarkdown(review),
  };
}

/** Queues each review that is due. One takes seconds to work out, so alerts do not wait for it. */
export function createReviewer(
  routes: AlertRoute[],
  viewer: Viewer,
  outbox: Outbox,
  logger: Logger,
) {
  let running: Promise<void> | null = null;
  let checkedMinute = 0;
  const retryAt = new Map<number, number>();

  async function queueDue({ id, name }: WatchedCluster, now: number) {
    for (const route of routes) {
      const { review } = route;
      const at = review && takesCluster(route, name) ? lastDueAt(review, now) : null;
      if (!review || at === null || (await outbox.wasQueued(id, route.name, keyOf(at)))) continue;
      const message = await reviewMessage(viewer, name, at, review.timeZone);
      if (message) await outbox.queue(id, route.name, message);
    }
  }

  async function check(clusters: WatchedCluster[], now: number) {
    for (const cluster of clusters.filter(({ id }) => (retryAt.get(id) ?? 0) <= now)) {
      await queueDue(cluster, now).catch((error: unknown) => {
        retryAt.set(cluster.id, now + RETRY_MS);
        logger.error('Cannot make the review; will try again', { cluster: cluster.name, error });
      });
    }
  }

  return {
    wake(clusters: WatchedCluster[], now: number): void {
      const minute = Math.floor(now / MINUTE_MS);
      if (running || minute === checkedMinute || clusters.length === 0) return;
      checkedMinute = minute;
      running = check(clusters, now).finally(() => (running = null));
    },
    idle: (): Promise<void> => running ?? Promise.resolve(),
  };
}

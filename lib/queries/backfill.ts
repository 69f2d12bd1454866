import { lengthOf, within, type BackfillProgress } from '@/lib/model/backfill';
import type { TimeRange } from '@/lib/model/time-range';
import type { ClusterViewer } from './scope';

/** Null for a cluster that is not read from a Prometheus, or is no longer watched. */
export async function loadBackfill({
  store,
  cluster,
  role,
}: ClusterViewer): Promise<BackfillProgress | null> {
  const progress = cluster.retiredAt === null ? (await store.backfill(cluster.id))?.progress : null;
  if (!progress) return null;
  // The reason is for operators, as on Setup: it may quote anybody's labels.
  return progress.problem && role === 'member'
    ? { ...progress, problem: 'Prometheus or the database cannot be used now.' }
    : progress;
}

/** How much of the range a backfill has yet to read. */
export const unreadMsIn = (progress: BackfillProgress | null, range: TimeRange): number =>
  lengthOf(within(progress?.unread ?? [], range));

export const isAllUnread = (progress: BackfillProgress | null, { from, to }: TimeRange): boolean =>
  progress?.unread.some((unread) => unread.from <= from && to <= unread.to) ?? false;

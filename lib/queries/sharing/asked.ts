import { parseRangeAndMoment } from '@/lib/model/typed-time';
import type { Store } from '@/lib/store/store';
import { asMemberOf, presentOf, type ClusterViewer } from '../scope';
import { behind } from '../team-view/narrowed-store';

/** As typed, since each cluster has a present of its own. */
export interface AskedTime {
  from?: string;
  to?: string;
  at?: string;
}

const isRelative = (typed = '') => /^\s*(now|$)/i.test(typed);

/**
 * The present and the range of a question. Between two polls `now` stands still, so that all who
 * ask about `now-15m` ask the same. It never lies before a time that the question names.
 */
export function timesOf(
  { cluster, sharing }: ClusterViewer,
  asked: AskedTime,
  parse = parseRangeAndMoment,
) {
  const now = presentOf(cluster);
  const exact = { now, ...parse(asked, now) };
  const shared = presentOf(cluster, sharing?.present(cluster, now) ?? now);
  const { from, to } = exact.range;
  const lagMs = now - shared;
  const sharedTo = isRelative(asked.to) ? to - lagMs : to;
  const fits =
    lagMs <= to - from &&
    (isRelative(asked.from) || from <= shared) &&
    (isRelative(asked.to) || to <= shared) &&
    (exact.moment === undefined || (!isRelative(asked.at) && exact.moment <= sharedTo));
  return fits ? { now: shared, ...parse(asked, shared) } : exact;
}

/** A whole answer is kept, so its parts need be neither kept nor copied. */
function withOwnReads<Asker extends ClusterViewer>(viewer: Asker, store: Store): Asker {
  const whole = { ...viewer, store, teams: behind(viewer.store, viewer.teams).teams };
  return viewer.role === 'member' ? asMemberOf(whole, viewer.memberOf) : whole;
}

/** One computation for all who ask this of the cluster in the same role and teams. */
export function sharedAnswer<Asker extends ClusterViewer, Result>(
  viewer: Asker,
  question: unknown[],
  compute: (viewer: Asker) => Promise<Result>,
): Promise<Result> {
  const { sharing, cluster, role, memberOf } = viewer;
  if (!sharing) return compute(viewer);
  return sharing.once(cluster.id, [role, memberOf, ...question], () =>
    compute(withOwnReads(viewer, sharing.source)),
  );
}

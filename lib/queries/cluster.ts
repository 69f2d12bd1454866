import { maxBy } from 'es-toolkit';
import type { BlindSpot } from '@/lib/model/finding';
import { withNotes } from '@/lib/model/note';
import { CLIENTS_FEATURE, type FeatureReport } from '@/lib/model/setup-report';
import { MINUTE_MS } from '@/lib/model/time-range';
import { plainText } from '@/lib/text/plain-text';
import { refuseMembers, type ClusterScope, type ClusterViewer } from './scope';

/** The collector's latest check of its sources. */
export async function loadSetup(viewer: ClusterViewer) {
  refuseMembers(viewer, 'Setup');
  return viewer.store.setup(viewer.cluster.id);
}

const hidesClients = ({ kind, essential, brokers }: BlindSpot) =>
  kind === 'client-throttled' || (kind === 'coverage' && essential && brokers.length > 0);

/** Why clients may be missing from the range. Not for members, as it counts and names everyone's. */
export async function loadClientsGap(
  viewer: ClusterViewer & ClusterScope,
): Promise<Pick<FeatureReport, 'detail' | 'fixes'> | undefined> {
  if (viewer.role === 'member') return undefined;
  const { range, cluster } = viewer;
  if (range.to >= (cluster.lastPollAt ?? 0) - MINUTE_MS) {
    const feature = (await loadSetup(viewer))?.features.find(
      ({ name }) => name === CLIENTS_FEATURE,
    );
    return feature?.status === 'works' ? undefined : feature;
  }
  // Setup speaks of the present, so an earlier range goes by what could not be seen then.
  const runs = (await loadCoverage(viewer)).filter(
    ({ since, until }) => since <= range.to && until >= range.from,
  );
  const blind = runs.filter(({ blindSpots }) => blindSpots.some(hidesClients));
  const spot = maxBy(blind, ({ since, until }) => until - since)?.blindSpots.find(hidesClients);
  const when = blind.length < runs.length ? 'For part of this range: ' : '';
  return spot && { detail: when + plainText(spot.summary), fixes: [] };
}

export const loadOutgrownWarning = ({ store, cluster }: ClusterViewer) =>
  store.outgrownWarning(cluster.id);

/** Changes to the cluster and notes, which charts mark. */
export const loadMarks = async ({ store, cluster, range }: ClusterScope) =>
  withNotes(
    ...(await Promise.all([store.marks(cluster.id, range), store.notes(cluster.id, range)])),
  );

/** When polls were made, and what they could not check. */
export const loadCoverage = ({ store, cluster, range }: ClusterScope) =>
  store.coverage(cluster.id, range);

/** Nothing that Kafka's admin API tells is known for the range. */
export const lacksAdmin = ({ store, cluster, range }: ClusterScope): Promise<boolean> =>
  store.isMetricsAlone(cluster.id, range);

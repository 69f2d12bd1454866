import { sortBy } from 'es-toolkit';
import { closenessTo, type FoundName } from '@/lib/text/name-search';
import { findNames } from '../names';
import { loadClusters, type Viewer } from '../scope';
import type { AskedTime } from '../sharing/asked';
import { askEachCluster, scopeIn } from './each-cluster';

export type FleetName = FoundName & { cluster: string };

interface Search {
  text: string;
  limit: number;
  /** The cluster that the reader is looking at. It comes first among equal matches. */
  prefer?: string;
}

/** Whole matches first, then those that start with the text, in whichever cluster they are. */
export async function findFleetNames(
  viewer: Viewer,
  time: AskedTime,
  { text, limit, prefer }: Search,
) {
  const { replies, unread } = await askEachCluster(await loadClusters(viewer), async (cluster) => {
    const found = await findNames(scopeIn(viewer, cluster, time), text, limit);
    return found.map((name, place) => ({ name, place, cluster }));
  });
  const closeness = closenessTo(text);
  const names = sortBy(replies.flat(), [
    ({ name }) => closeness(name),
    ({ cluster }) => (cluster.name === prefer ? 0 : cluster.retiredAt === null ? 1 : 2),
    'place',
  ])
    .slice(0, limit)
    .map(({ name, cluster }): FleetName => ({ ...name, cluster: cluster.name }));
  return { names, unread };
}

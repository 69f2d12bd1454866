import { clusterLinks, type ClusterLinks } from '@/app/_lib/links';
import { isLive } from '@/app/_lib/range-input';
import { toQuery, type Query, type SearchParams } from '@/app/_lib/search-params';
import type { ClusterRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import { parseTimeRange, type TimeRange } from '@/lib/model/time-range';
import { formatList } from '@/lib/model/units';
import type { Store } from '@/lib/store/store';
import { getStore } from './store';

/** What a page or a route is about. */
export interface ClusterScope {
  store: Store;
  cluster: ClusterRecord;
  range: TimeRange;
}

export interface ClusterView<Params = object> extends ClusterScope {
  now: number;
  /** This server's clock, which `now` may lie ahead of. Silences and deliveries go by it. */
  wallClock: number;
  /** The range moves along with the present. */
  live: boolean;
  params: Params;
  query: Query;
  links: ClusterLinks;
}

/** Never before the newest poll: after a clock was set back, an old verdict would pass for the present one. */
export const presentOf = ({ lastPollAt }: ClusterRecord, wallClock = Date.now()): number =>
  Math.max(wallClock, lastPollAt ?? 0);

/** An input error whose code starts with `unknown-` is answered with 404. */
export async function findCluster(store: Store, name: string): Promise<ClusterRecord> {
  const clusters = await store.clusters();
  const cluster = clusters.find((known) => known.name === name);
  if (cluster) return cluster;
  const names = formatList(clusters.map((known) => `“${known.name}”`)) || 'none yet';
  throw new InputError(
    'unknown-cluster',
    `There is no cluster named “${name.slice(0, 100)}”. Known clusters: ${names}.`,
  );
}

export async function loadClusterView<Params extends { name: string }>(
  pathParams: Promise<Params>,
  searchParams: Promise<SearchParams>,
): Promise<ClusterView<Params>> {
  const [params, query, store] = [await pathParams, toQuery(await searchParams), await getStore()];
  const cluster = await findCluster(store, decodeURIComponent(params.name));
  const wallClock = Date.now();
  const now = presentOf(cluster, wallClock);
  const range = parseTimeRange(query, now);
  const links = clusterLinks(cluster.name, query);
  return {
    store,
    cluster,
    range,
    now,
    wallClock,
    live: isLive(query.to),
    params,
    query,
    links,
  };
}

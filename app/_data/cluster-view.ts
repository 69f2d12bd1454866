import { redirect } from 'next/navigation';
import { clusterLinks, type ClusterLinks } from '@/app/_lib/links';
import { pageQuery } from '@/app/_lib/parameters';
import { absoluteParams, isLive } from '@/app/_lib/range-input';
import {
  changeQuery,
  type Query,
  type QueryChanges,
  type SearchParams,
} from '@/app/_lib/search-params';
import { lacksAdmin } from '@/lib/queries/cluster';
import { withPastedNames } from '@/lib/queries/pasted-names';
import { findCluster, type ClusterScope } from '@/lib/queries/scope';
import { timesOf } from '@/lib/queries/sharing/asked';
import { getViewer } from './viewer';

export interface ClusterView<Params = object> extends ClusterScope {
  /** The moment in the range that is asked about, if one is. */
  moment?: number;
  now: number;
  /** This server's clock, which `now` may lie ahead of or a poll behind. Silences and deliveries go by it. */
  wallClock: number;
  /** The range moves along with the present. */
  live: boolean;
  /** The admin API was not read in the range, which has only the brokers' metrics. */
  lacksAdmin: boolean;
  params: Params;
  query: Query;
  links: ClusterLinks;
  /** A list route as a file for a spreadsheet, of the very range that the page shows. */
  csvOf: (path: string, filters?: QueryChanges) => string;
}

export async function loadClusterView<Params extends { name: string }>(
  pathParams: Promise<Params>,
  searchParams: Promise<SearchParams>,
  ownParameters?: readonly string[],
): Promise<ClusterView<Params>> {
  const [params, viewer] = [await pathParams, await getViewer()];
  const asked = pageQuery(await searchParams, ownParameters);
  const cluster = await findCluster(viewer, decodeURIComponent(params.name));
  const { now, range, moment } = timesOf({ ...viewer, cluster }, asked);
  // The toolbar reads the range from the address.
  if (moment !== undefined && !asked.from && !asked.to) {
    redirect(changeQuery(asked, { ...absoluteParams(range), at: new Date(moment).toISOString() }));
  }
  const query = await withPastedNames({ ...viewer, cluster, range }, asked);
  const links = clusterLinks(cluster.name, query);
  return {
    ...viewer,
    cluster,
    range,
    moment,
    now,
    wallClock: Date.now(),
    live: isLive(query.to),
    lacksAdmin: !cluster.bootstrap || (await lacksAdmin({ ...viewer, cluster, range })),
    params,
    query,
    links,
    csvOf: (path, filters) => links.api(path, { ...range, ...filters, format: 'csv', bom: 'true' }),
  };
}

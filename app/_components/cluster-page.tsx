import type { ReactNode } from 'react';
import { loadClusterView, type ClusterView } from '@/app/_data/cluster-view';
import type { SearchParams } from '@/app/_lib/search-params';
import { isAllUnread, loadBackfill } from '@/lib/queries/backfill';
import { loadMarks } from '@/lib/queries/cluster';
import { ChartScope } from './chart/chart-scope';
import { LinkScope } from './link-scope';
import { ClusterNotices } from './shell/cluster-notices';
import { explainFailure } from './shell/failure';
import { NotReadYet } from './shell/not-read-yet';
import { PageAge } from './shell/page-age';
import { ShownAt } from './shell/shown-at';

/** Makes a page of a cluster: notices above it, range and marks for its charts, failures explained. */
export function clusterPage<Params = object>(
  render: (view: ClusterView<Params>) => Promise<ReactNode>,
  /** Beside those of every page. Any other is refused. */
  parameters?: readonly string[],
) {
  return async function ClusterPage(props: {
    params: Promise<Params & { name: string }>;
    searchParams: Promise<SearchParams>;
  }) {
    const loaded = loadClusterView(props.params, props.searchParams, parameters).then(
      async (view) => {
        const [marks, backfill, content] = await Promise.all([
          loadMarks(view),
          loadBackfill(view),
          render(view),
        ]);
        return (
          <LinkScope cluster={view.cluster.name} from={view.query.from} to={view.query.to}>
            <ChartScope range={view.range} marks={marks}>
              <ShownAt now={view.now} />
              <ClusterNotices view={view} backfill={backfill} />
              {isAllUnread(backfill, view.range) ? <NotReadYet>{content}</NotReadYet> : content}
              {view.live && <PageAge key={view.now} renderedAt={view.now} />}
            </ChartScope>
          </LinkScope>
        );
      },
    );
    return loaded.catch(explainFailure);
  };
}

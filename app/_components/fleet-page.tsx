import type { ReactNode } from 'react';
import { loadFrame } from '@/app/_data/frame';
import { getViewer } from '@/app/_data/viewer';
import { pageQuery } from '@/app/_lib/parameters';
import { toQuery, type Query, type SearchParams } from '@/app/_lib/search-params';
import { DAY_MS } from '@/lib/model/time-range';
import type { UnreadCluster } from '@/lib/queries/fleet/each-cluster';
import { loadClusters, type Viewer } from '@/lib/queries/scope';
import { CommandBlock } from './command-block';
import { EmptyState } from './empty-state';
import { Notice } from './notice';
import { FleetSidebar } from './shell/cluster-list';
import { CONNECT_COMMAND } from './shell/cluster-notices';
import { explainFailure } from './shell/failure';
import { LiveStatus } from './shell/live-status';
import { QuickFind } from './shell/quick-find';
import { RangePicker } from './shell/range-picker';
import { ShareLink } from './shell/share-link';
import { Shell } from './shell/shell';
import { ShownAt } from './shell/shown-at';

export interface FleetView {
  viewer: Viewer;
  query: Query;
}

interface FleetPageOptions {
  /** Beside those of every page. Any other is refused. */
  parameters?: readonly string[];
  /** What it shows without a `from`, if not triage's 15 minutes. A `week` is the page's own to choose. */
  span?: 'day' | 'week';
}

const NoCluster = () => (
  <EmptyState title="No cluster has been polled yet">
    <p>Start a collector on this database. This page fills in by itself.</p>
    <CommandBlock text={CONNECT_COMMAND} />
  </EmptyState>
);

export const UnreadNotices = ({ unread }: { unread: UnreadCluster[] }) =>
  unread.map(({ cluster, problem }) => (
    <Notice key={cluster} tone="warning" title={`“${cluster}” is missing here.`}>
      {problem}
    </Notice>
  ));

/** Makes a page about all clusters: its frame, its checked parameters, failures explained. */
export function fleetPage(
  render: (view: FleetView) => Promise<ReactNode>,
  { parameters, span }: FleetPageOptions,
) {
  async function content(searchParams: SearchParams) {
    const [viewer, query] = [await getViewer(), pageQuery(searchParams, parameters)];
    return (await loadClusters(viewer)).length > 0 ? render({ viewer, query }) : <NoCluster />;
  }
  return async function FleetPage(props: { searchParams: Promise<SearchParams> }) {
    const searchParams = await props.searchParams;
    const query = toQuery(searchParams);
    const { clusters, renderedAt } = await loadFrame();
    const defaultSpanMs = span === 'day' ? DAY_MS : undefined;
    return (
      <Shell
        sidebar={<FleetSidebar clusters={clusters} range={query} />}
        toolbar={
          <>
            <QuickFind clusters={clusters.map(({ name }) => name)} />
            {span !== 'week' && (
              <RangePicker renderedAt={renderedAt} defaultSpanMs={defaultSpanMs} />
            )}
            <ShareLink defaultSpanMs={defaultSpanMs} />
            {span !== 'week' && (
              <LiveStatus intervalMs={clusters[0]?.intervalMs ?? null} renderedAt={renderedAt} />
            )}
          </>
        }
      >
        <ShownAt now={renderedAt} />
        {await content(searchParams).catch(explainFailure)}
      </Shell>
    );
  };
}

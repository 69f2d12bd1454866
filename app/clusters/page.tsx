import { fleetPage } from '@/app/_components/fleet-page';
import { PageHeader } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { TimeSpan } from '@/app/_components/time';
import { isLive } from '@/app/_lib/range-input';
import { withQuery } from '@/app/_lib/search-params';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadOverview } from '@/lib/queries/fleet/overview';
import { clusterColumns } from './cluster-columns';
import { RefreshOnce } from './refresh-once';

export const metadata = { title: 'Clusters' };

/** A forecast that takes longer is filled in as the page refreshes. */
const FORECAST_WAIT_MS = 2000;

export default fleetPage(
  async ({ viewer, query }) => {
    const { rows, range, now } = await loadOverview(viewer, query, FORECAST_WAIT_MS);
    const asked = { from: query.from || undefined, to: query.to || undefined };
    return (
      <>
        <PageHeader
          title="Clusters"
          hint={
            <>
              Most urgent first · <TimeSpan range={range} />
            </>
          }
        />
        <DataTable
          noun="cluster"
          rows={rows}
          columns={clusterColumns({ asked, now, withLimits: viewer.role !== 'member' })}
          query={query}
          csv={withQuery('/api/v1/overview', { ...range, format: 'csv', bom: 'true' })}
          pageSize={200}
        />
        {!isLive(query.to) && rows.some(({ nearestLimit }) => nearestLimit === 'pending') && (
          <RefreshOnce key={now} />
        )}
      </>
    );
  },
  { parameters: TABLE_PARAMETERS, span: 'day' },
);

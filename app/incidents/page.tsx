import { EmptyState } from '@/app/_components/empty-state';
import { fleetPage, UnreadNotices } from '@/app/_components/fleet-page';
import { Link } from '@/app/_components/link';
import { PageHeader } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { withQuery } from '@/app/_lib/search-params';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { DAY_MS } from '@/lib/model/time-range';
import { parseTimeRange } from '@/lib/model/typed-time';
import { formatCount, formatNumber } from '@/lib/model/units';
import { loadFleetIncidents } from '@/lib/queries/fleet/incidents';
import { FLEET_INCIDENT_COLUMNS } from './columns';

export const metadata = { title: 'Incidents of all clusters' };

export default fleetPage(
  async ({ viewer, query }) => {
    const range = parseTimeRange(query, Date.now(), 'UTC', DAY_MS);
    const { incidents, unread } = await loadFleetIncidents(viewer, range);
    const open = incidents.filter(({ closedAt }) => closedAt === null).length;
    return (
      <>
        <PageHeader
          title="Incidents of all clusters"
          hint={
            incidents.length > 0 &&
            `${formatCount(incidents.length, 'incident')} in this range, ${open ? formatNumber(open) : 'none'} still open. Open ones first, then by severity.`
          }
        />
        <UnreadNotices unread={unread} />
        {incidents.length === 0 ? (
          <EmptyState title="No incident was recorded in this range">
            <p>
              <Link href={withQuery('/clusters', { from: query.from, to: query.to })}>
                Clusters
              </Link>{' '}
              says whether there was enough data to find one.
            </p>
          </EmptyState>
        ) : (
          <DataTable
            noun="incident"
            rows={incidents}
            columns={FLEET_INCIDENT_COLUMNS}
            query={query}
            csv={withQuery('/api/v1/incidents', { ...range, format: 'csv', bom: 'true' })}
          />
        )}
      </>
    );
  },
  { parameters: TABLE_PARAMETERS, span: 'day' },
);

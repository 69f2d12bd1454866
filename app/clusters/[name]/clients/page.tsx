import { clusterPage } from '@/app/_components/cluster-page';
import { PageHeader } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { formatCount } from '@/lib/model/units';
import { loadWholeClients } from '@/lib/queries/whole-clients';
import { wholeClientColumns } from './client-columns';
import { ClientVisibility } from './client-visibility';

export const metadata = { title: 'Clients' };

export default clusterPage(async (view) => {
  const rows = await loadWholeClients(view);
  const throttled = rows.filter((row) => row.throttled).length;
  const tally =
    throttled > 0
      ? `${formatCount(throttled, 'client was', 'clients were')} throttled in this range.`
      : 'None of these was seen to be throttled in this range.';
  return (
    <>
      <PageHeader
        title="Clients"
        hint={rows.length > 0 && `${tally} In and out are means, over all brokers.`}
      />
      <ClientVisibility view={view} isEmpty={rows.length === 0} />
      {rows.length > 0 && (
        <DataTable
          noun="client"
          rows={rows}
          columns={wholeClientColumns(rows)}
          query={view.query}
          csv={view.csvOf('/clients/totals')}
        />
      )}
    </>
  );
}, TABLE_PARAMETERS);

import { BrokerCharts } from '@/app/_components/chart/broker-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { LaggingRates } from '@/app/_components/lagging-rates';
import { Link } from '@/app/_components/link';
import { PageHeader } from '@/app/_components/section';
import { NotForMembers } from '@/app/_components/shell/role-scope';
import { DataTable } from '@/app/_components/table/data-table';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadBrokers, type BrokerRow } from '@/lib/queries/brokers';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { brokerColumns } from './broker-columns';

export const metadata = { title: 'Brokers' };

const SIGNALS = [
  'handlerIdle',
  'networkIdle',
  'bytesInPerSec',
  'bytesOutPerSec',
  'produceTotalP99Ms',
  'fetchConsumerTotalP99Ms',
  'requestsPerSec',
  'errorsPerSec',
] as const;

/** Said first, as the table may have several pages. */
function troubleOf(brokers: BrokerRow[]) {
  const line = (label: string, has: (broker: BrokerRow) => boolean) => {
    const ids = brokers.filter(has).map(({ id }) => id);
    return ids.length > 0 ? say`${label}: ${named.brokers(ids)}. ` : '';
  };
  const down = line('Down', ({ up }) => up === false);
  const behind = line('Out of sync', (row) => row.up !== false && Boolean(row.outOfSyncReplicas));
  return say`${down}${behind}`;
}

export default clusterPage(async (view) => {
  const { links } = view;
  const brokers = await loadBrokers(view);
  if (brokers.length === 0) {
    return (
      <>
        <PageHeader title="Brokers" />
        <EmptyState title="No broker was seen in this range">
          <p>
            Try a later range
            <NotForMembers>
              , or see <Link href={links.setup()}>Setup</Link> for what could be reached
            </NotForMembers>
            .
          </p>
        </EmptyState>
      </>
    );
  }
  return (
    <>
      <PageHeader
        title="Brokers"
        hint={say`${troubleOf(brokers)}State, replicas, uptime and leaders are as at the end of the range; idle and bytes are means over it.`}
      />
      <LaggingRates view={view} />
      <DataTable
        noun="broker"
        rows={brokers}
        columns={brokerColumns(view)}
        query={view.query}
        csv={view.csvOf('/brokers')}
        pageSize={15}
      />
      <BrokerCharts view={view} signals={SIGNALS} brokers={brokers.map(({ id }) => id)} />
    </>
  );
}, TABLE_PARAMETERS);

import { BrokerCharts } from '@/app/_components/chart/broker-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { LaggingRates } from '@/app/_components/lagging-rates';
import { Link } from '@/app/_components/link';
import { PageHeader } from '@/app/_components/section';
import { NotForMembers } from '@/app/_components/shell/role-scope';
import { DataTable } from '@/app/_components/table/data-table';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadBrokers } from '@/lib/queries/brokers';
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
        hint="State, replicas out of sync, uptime and leaders at the end of the range; idle and bytes are means over it."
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

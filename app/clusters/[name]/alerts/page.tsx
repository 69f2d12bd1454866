import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { PageHeader, Section } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import {
  loadBrokerIds,
  loadDeliveries,
  loadEndedSilences,
  loadSilences,
} from '@/lib/queries/alerts';
import { deliveryColumns } from './delivery-columns';
import { EndedSilences, Silences } from './silences';

export const metadata = { title: 'Alerts' };

export default clusterPage(async (view) => {
  const { cluster, query } = view;
  const now = view.wallClock;
  const [deliveries, silences, ended, brokers] = await Promise.all([
    view.role === 'member' ? null : loadDeliveries(view),
    loadSilences(view, now),
    loadEndedSilences(view, now),
    loadBrokerIds(view),
  ]);
  return (
    <>
      <PageHeader
        title="Alerts"
        hint={`What is silenced${deliveries ? ' and what was sent' : ''}, whatever the time range.`}
      />
      <Section
        title="Silences"
        hint="A silence holds back new alerts; resolutions still go out. To silence one incident, open its page."
      >
        <div className="card space-y-2 px-3 py-2.5">
          <Silences view={view} silences={silences} incidentId={null} brokers={brokers} />
        </div>
      </Section>
      {deliveries && (
        <Section title="Messages" hint="From the last 30 days, those not sent first.">
          {deliveries.length > 0 ? (
            <DataTable
              noun="message"
              rows={deliveries}
              columns={deliveryColumns(now)}
              csv={view.csvOf('/deliveries')}
              query={query}
            />
          ) : (
            <EmptyState title={cluster.demo ? 'The demo sends nothing' : 'Nothing has been sent'}>
              <p>
                Alerts go to the routes under <code>alerts</code> in the config file: Slack,
                PagerDuty, Alertmanager, email or a webhook. <code>brakelight alerts test</code>{' '}
                sends a trial through each.
              </p>
            </EmptyState>
          )}
        </Section>
      )}
      {ended.length > 0 && (
        <Section title="Earlier silences" hint="The latest of the last 7 days.">
          <EndedSilences view={view} silences={ended} />
        </Section>
      )}
    </>
  );
}, TABLE_PARAMETERS);

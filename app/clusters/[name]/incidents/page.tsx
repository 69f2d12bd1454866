import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { IncidentTable } from '@/app/_components/incident-table';
import { Link } from '@/app/_components/link';
import { PageHeader, Section } from '@/app/_components/section';
import { TroubleLanes } from '@/app/_components/trouble-lanes';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadMarks } from '@/lib/queries/cluster';
import { loadEarlierIncidents, loadIncidents } from '@/lib/queries/incidents';
import { incidentLane, markEntry } from '@/lib/answer/incidents/timeline';
import { DAY_MS } from '@/lib/model/time-range';
import { formatCount, formatNumber } from '@/lib/model/units';
import { TimelineTable } from './timeline-table';

export const metadata = { title: 'Incidents' };

const EARLIER_DAYS = 30;

export default clusterPage(async (view) => {
  const { links } = view;
  const [incidents, earlier, marks] = await Promise.all([
    loadIncidents(view),
    loadEarlierIncidents(view, EARLIER_DAYS * DAY_MS),
    loadMarks(view),
  ]);
  const open = incidents.filter(({ closedAt }) => closedAt === null).length;

  return (
    <>
      <PageHeader
        title="Incidents"
        hint={
          incidents.length > 0 &&
          `${formatCount(incidents.length, 'incident')} in this range, ${open ? formatNumber(open) : 'none'} still open. One for each root cause, kept for good.`
        }
      />
      {incidents.length === 0 ? (
        <EmptyState title="No incident was recorded in this range">
          <p>
            An incident opens when a finding becomes a warning.{' '}
            <Link href={links.triage()}>Triage</Link> says whether there was enough data to find
            one.
          </p>
        </EmptyState>
      ) : (
        <div className="space-y-3">
          {incidents.length > 1 && <TroubleLanes lanes={incidents.map(incidentLane)} />}
          <IncidentTable
            view={view}
            incidents={incidents}
            csv={view.csvOf('/incidents')}
            pageSize={25}
          />
        </div>
      )}
      {marks.length > 0 && (
        <Section
          title="Changes to the cluster, and notes"
          hint="Newest first. Each is a ◆ on every chart."
        >
          <TimelineTable query={view.query} entries={marks.map(markEntry).reverse()} />
        </Section>
      )}
      {earlier.length > 0 && (
        <Section title={`In the ${EARLIER_DAYS} days before this range`}>
          <IncidentTable id="earlier" view={view} incidents={earlier} pageSize={10} />
        </Section>
      )}
    </>
  );
}, TABLE_PARAMETERS);

import { ChartScope } from '@/app/_components/chart/chart-scope';
import { FindingCharts } from '@/app/_components/chart/finding-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { FindingList } from '@/app/_components/finding-list';
import { LinkScope } from '@/app/_components/link-scope';
import { Section } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { TroubleLanes } from '@/app/_components/trouble-lanes';
import { loadIncident } from '@/lib/queries/incident';
import { loadIncidentCharts } from '@/lib/queries/incident-charts';
import { clusterLinks } from '@/app/_lib/links';
import { absoluteParams } from '@/app/_lib/range-input';
import { MOST_ISR_EVENTS } from '@/lib/answer/incidents/chart-plan';
import { ofUnrelatedChanges } from '@/lib/answer/incidents/related-changes';
import { spanOf, troubleLanes } from '@/lib/answer/incidents/timeline';
import { IncidentAlerts } from '@/app/clusters/[name]/alerts/incident-alerts';
import { Notes } from '../../_notes/notes';
import { EVENT_COLUMNS } from '../../isr/event-columns';
import { TimelineTable } from '../timeline-table';
import { HurtSection } from './hurt-section';
import { IncidentBanner } from './incident-banner';

export const metadata = { title: 'Incident' };

export default clusterPage<{ id: string }>(async (asked) => {
  const { cluster, query, params } = asked;
  const incident = await loadIncident(asked, params.id);
  const zoomedTo = query.from || query.to ? asked.range : null;
  const charts = await loadIncidentCharts(asked, incident, zoomedTo);
  // Links from here show the time of the incident, not the last 15 minutes.
  const when = absoluteParams(charts.range);
  const view = { ...asked, links: clusterLinks(cluster.name, when) };
  const { isrEvents } = incident.charts;
  // Flapping opens at the flap that makes too many, and the earlier ones are part of it.
  const firstFlap = incident.kind === 'isr-flapping' ? isrEvents[0] : undefined;
  const shaded = {
    ...spanOf(incident),
    from: Math.min(incident.openedAt, firstFlap?.at ?? Infinity),
  };

  return (
    <LinkScope cluster={cluster.name} {...when}>
      <ChartScope range={charts.range} marks={charts.marks} shaded={shaded}>
        <IncidentBanner view={view} incident={incident} />
        <IncidentAlerts view={view} incident={incident} />
        <Section
          title="Timeline"
          hint={`With ◆ notes, and the changes that can bear on it. ${ofUnrelatedChanges(incident.unrelatedChanges)}`}
        >
          <ChartScope range={charts.range} marks={incident.timelineMarks} shaded={shaded}>
            <TroubleLanes lanes={troubleLanes(incident, incident.findings)} />
          </ChartScope>
          <TimelineTable query={query} entries={incident.timeline} />
        </Section>
        <HurtSection view={view} harm={incident.harm} />
        <Notes view={view} notes={incident.notes} incidentId={incident.id} />
        <FindingCharts title="Charts" hint="The incident is shaded." charts={charts} view={view} />
        <FindingList
          view={view}
          title="Evidence and advice"
          findings={incident.causes.map((cause) => ({ ...cause, incidentId: null }))}
          unfolded={2}
        />
        {isrEvents.length > 0 && (
          <Section
            title="ISR changes"
            hint={isrEvents.length >= MOST_ISR_EVENTS && `The first ${MOST_ISR_EVENTS}.`}
          >
            <DataTable
              id="changes"
              noun="change"
              rows={isrEvents}
              columns={EVENT_COLUMNS}
              query={query}
              pageSize={10}
            />
          </Section>
        )}
      </ChartScope>
    </LinkScope>
  );
});

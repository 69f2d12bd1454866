import { ChartScope } from '@/app/_components/chart/chart-scope';
import { FindingCharts } from '@/app/_components/chart/finding-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { FindingList } from '@/app/_components/finding-list';
import { FindingEvidence } from '@/app/_components/finding-row';
import { Fold } from '@/app/_components/fold';
import { LinkScope } from '@/app/_components/link-scope';
import { DataTable } from '@/app/_components/table/data-table';
import { TroubleLanes } from '@/app/_components/trouble-lanes';
import { loadIncident } from '@/lib/queries/incident';
import { loadIncidentAxis, loadIncidentCharts } from '@/lib/queries/incident-charts';
import { clusterLinks } from '@/app/_lib/links';
import { absoluteParams } from '@/app/_lib/range-input';
import { usesTable } from '@/app/_lib/uses-table';
import { rootCauses } from '@/lib/answer/harm-order';
import { MOST_ISR_EVENTS } from '@/lib/answer/incidents/chart-plan';
import { ofUnrelatedChanges } from '@/lib/answer/incidents/related-changes';
import { spanOf, troubleLanes } from '@/lib/answer/incidents/timeline';
import { formatCount } from '@/lib/model/units';
import { plainText } from '@/lib/text/plain-text';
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
  const axis = await loadIncidentAxis(asked, incident, zoomedTo);
  // Links from here show the time of the incident, not the last 15 minutes.
  const when = absoluteParams(axis.range);
  const view = { ...asked, links: clusterLinks(cluster.name, when) };
  const [root, ...rest] = incident.causes;
  const others = rootCauses({ findings: rest });
  const { isrEvents } = incident.charts;
  // Flapping opens at the flap that makes too many, and the earlier ones are part of it.
  const firstFlap = incident.kind === 'isr-flapping' ? isrEvents[0] : undefined;
  const shaded = {
    ...spanOf(incident),
    from: Math.min(incident.openedAt, firstFlap?.at ?? Infinity),
  };

  return (
    <LinkScope cluster={cluster.name} {...when}>
      <ChartScope range={axis.range} marks={axis.marks} shaded={shaded}>
        <IncidentBanner view={view} incident={incident} />
        <FindingList
          view={view}
          title="Also in this incident"
          findings={others.map((cause) => ({ ...cause, incidentId: null }))}
        />
        <IncidentAlerts view={view} incident={incident} />
        <FindingCharts
          title="Charts"
          hint="The incident is shaded."
          charts={loadIncidentCharts(asked, incident, zoomedTo)}
          view={view}
        />
        <div className="space-y-2">
          {root && (
            <Fold id="evidence" title="Evidence" gist={plainText(root.figure)}>
              <FindingEvidence finding={root} />
            </Fold>
          )}
          <HurtSection view={view} harm={incident.harm} />
          <Fold
            id="timeline"
            title="Timeline"
            gist={formatCount(incident.timeline.length, 'event')}
            open={usesTable(query, 'timeline')}
          >
            <p className="text-muted text-[13px]">
              With ◆ notes, and the changes that can bear on it.{' '}
              {ofUnrelatedChanges(incident.unrelatedChanges)}
            </p>
            <ChartScope range={axis.range} marks={incident.timelineMarks} shaded={shaded}>
              <TroubleLanes lanes={troubleLanes(incident, incident.findings)} />
            </ChartScope>
            <TimelineTable query={query} entries={incident.timeline} />
          </Fold>
          {isrEvents.length > 0 && (
            <Fold
              title="ISR changes"
              gist={`${isrEvents.length >= MOST_ISR_EVENTS ? 'The first ' : ''}${formatCount(isrEvents.length, 'change')}`}
              open={usesTable(query, 'changes')}
            >
              <DataTable
                id="changes"
                noun="change"
                rows={isrEvents}
                columns={EVENT_COLUMNS}
                query={query}
                pageSize={10}
              />
            </Fold>
          )}
          <Notes view={view} notes={incident.notes} incidentId={incident.id} />
        </div>
      </ChartScope>
    </LinkScope>
  );
});

import type { ClusterView } from '@/app/_data/cluster-view';
import type { ClusterLinks } from '@/app/_lib/links';
import { SEVERITIES, type ToldIncident } from '@/lib/model/finding';
import { formatDuration } from '@/lib/model/units';
import { say } from '@/lib/text/words';
import { Badge, SeverityBadge } from './badge';
import { Action } from './finding-row';
import { Link } from './link';
import { Prose } from './prose';
import { DataTable, type Column } from './table/data-table';
import { TEAM_COLUMN } from './table/team-column';

/** Null for one that was seen to end. */
function stateOf({ closedAt, outOfSight, unwatched, endSeen }: ToldIncident): string | null {
  if (closedAt === null) return outOfSight ? 'Open, out of sight' : 'Open';
  if (unwatched) return 'No longer watched';
  return endSeen ? null : 'Closed, end not seen';
}

export function IncidentState({ incident }: { incident: ToldIncident }) {
  const state = stateOf(incident);
  if (!state) return <Badge tone="good">Closed</Badge>;
  return <Badge tone={state === 'Open' ? 'info' : 'unknown'}>{state}</Badge>;
}

export const incidentColumns = (links: ClusterLinks): Column<ToldIncident>[] => [
  {
    key: 'title',
    label: 'Incident',
    answers: true,
    value: ({ title }) => title,
    text: (incident) => say`${stateOf(incident) ?? ''} ${incident.summary}`,
    cell: (incident) => (
      <div className="min-w-48">
        <Link href={links.incident(incident.id)} className="link mr-2 font-medium">
          {incident.title}
        </Link>
        {stateOf(incident) && <IncidentState incident={incident} />}
        <p className="line-clamp-3 wrap-anywhere">
          <Prose>{incident.summary}</Prose>
        </p>
        {incident.action && <Action>{incident.action}</Action>}
      </div>
    ),
  },
  {
    key: 'openedAt',
    label: 'Opened',
    answers: true,
    value: ({ openedAt }) => new Date(openedAt),
  },
  {
    key: 'severity',
    label: 'Severity',
    value: ({ severity }) => severity,
    sortKey: ({ severity }) => -SEVERITIES.indexOf(severity),
    cell: ({ severity }) => <SeverityBadge severity={severity} />,
  },
  {
    key: 'lastedMs',
    label: 'Lasted',
    value: ({ heldMs }) => heldMs,
    format: formatDuration,
    source:
      'From its first poll to its last, without any time out of sight. Each incident’s page has its own evidence',
  },
  { key: 'kind', value: ({ kind }) => kind },
  TEAM_COLUMN,
];

interface IncidentTableProps {
  view: ClusterView;
  incidents: ToldIncident[];
  id?: string;
  csv?: string;
  pageSize?: number;
}

export function IncidentTable({ view: { links, query }, incidents, ...table }: IncidentTableProps) {
  return (
    <DataTable
      noun="incident"
      rows={incidents}
      columns={incidentColumns(links)}
      query={query}
      {...table}
    />
  );
}

import { incidentColumns } from '@/app/_components/incident-table';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import type { Column } from '@/app/_components/table/data-table';
import { clusterLinks } from '@/app/_lib/links';
import { absoluteParams } from '@/app/_lib/range-input';
import { spanOf } from '@/lib/answer/incidents/timeline';
import type { FleetIncident } from '@/lib/queries/fleet/incidents';

/** A cluster's own columns, each drawn with the links of its row's cluster and time. */
const inOwnCluster = incidentColumns(clusterLinks('')).map(
  (column, index): Column<FleetIncident> => ({
    ...column,
    cell:
      column.cell &&
      ((incident) => (
        <LinkScope cluster={incident.cluster} {...absoluteParams(spanOf(incident))}>
          {incidentColumns(clusterLinks(incident.cluster))[index]?.cell?.(incident)}
        </LinkScope>
      )),
  }),
);

export const FLEET_INCIDENT_COLUMNS: Column<FleetIncident>[] = [
  {
    key: 'cluster',
    label: 'Cluster',
    value: ({ cluster }) => cluster,
    cell: ({ cluster }) => (
      <Link href={clusterLinks(cluster).incidents()} className="link font-medium wrap-anywhere">
        {cluster}
      </Link>
    ),
  },
  ...inOwnCluster,
];

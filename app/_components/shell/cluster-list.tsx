import { clusterLinks, type RangeParams } from '@/app/_lib/links';
import type { ClusterRecord } from '@/lib/model/history';
import { Link } from '../link';
import { FleetNavigation } from './fleet-navigation';
import { Navigation } from './navigation';

interface FleetSidebarProps {
  clusters: ClusterRecord[];
  range?: RangeParams;
}

/** The sidebar of a page that belongs to no cluster. */
export function ClusterList({ clusters }: { clusters: ClusterRecord[] }) {
  const [only, another] = clusters;
  return only && !another ? (
    <Navigation cluster={only.name} />
  ) : (
    <FleetSidebar clusters={clusters} />
  );
}

export function FleetSidebar({ clusters, range }: FleetSidebarProps) {
  return (
    <>
      <FleetNavigation />
      <nav aria-label="Clusters" className="min-h-16 flex-1 overflow-y-auto max-lg:hidden">
        <p className="eyebrow px-2 py-1">One cluster</p>
        {clusters.map(({ name }) => (
          <Link
            key={name}
            href={clusterLinks(name, range).triage()}
            className="menu-item wrap-anywhere -outline-offset-2"
          >
            {name}
          </Link>
        ))}
      </nav>
    </>
  );
}

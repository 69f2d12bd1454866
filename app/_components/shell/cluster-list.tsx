import { clusterLinks, type RangeParams } from '@/app/_lib/links';
import type { ClusterRecord } from '@/lib/model/history';
import { Link } from '../link';
import { Navigation } from './navigation';

/** The sidebar of a page that belongs to no cluster. */
export function ClusterList({
  clusters,
  range,
}: {
  clusters: ClusterRecord[];
  range?: RangeParams;
}) {
  const [only, another] = clusters;
  if (only && !another) return <Navigation cluster={only.name} />;
  return (
    <nav aria-label="Clusters" className="mb-24 overflow-y-auto max-lg:hidden">
      <p className="eyebrow px-2 py-1">Clusters</p>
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
  );
}

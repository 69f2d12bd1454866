'use client';

import {
  Activity,
  Bell,
  ChevronsUpDown,
  GitCompareArrows,
  Gauge,
  Layers,
  Server,
  Siren,
  TrendingUp,
  Users,
  Wrench,
} from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { clusterLinks } from '@/app/_lib/links';
import { Link } from '../link';
import { Menu } from '../menu';

export const SECTIONS = [
  { path: '', label: 'Triage', Icon: Activity },
  { path: '/clients', label: 'Clients', Icon: Users },
  { path: '/quotas', label: 'Quotas', Icon: Gauge },
  { path: '/isr', label: 'ISR', Icon: GitCompareArrows },
  { path: '/brokers', label: 'Brokers', Icon: Server },
  { path: '/topics', label: 'Topics', Icon: Layers },
  { path: '/incidents', label: 'Incidents', Icon: Siren },
  { path: '/alerts', label: 'Alerts', Icon: Bell },
  { path: '/capacity', label: 'Capacity', Icon: TrendingUp },
  { path: '/setup', label: 'Setup', Icon: Wrench },
];

function usePlace() {
  const [, , cluster, section] = usePathname().split('/');
  return {
    inCluster: Boolean(cluster),
    path: section ? `/${section === 'groups' ? 'topics' : section}` : '',
    range: Object.fromEntries(useSearchParams()),
  };
}

export function Navigation({ cluster }: { cluster: string }) {
  const place = usePlace();
  const links = clusterLinks(cluster, place.range);
  return (
    <nav
      aria-label="Pages"
      className="flex flex-wrap gap-x-0.5 max-lg:w-full lg:flex-col lg:gap-y-0.5"
    >
      {SECTIONS.map(({ path, label, Icon }) => (
        <Link
          key={path}
          href={links.page(path)}
          aria-current={place.inCluster && path === place.path ? 'page' : undefined}
          className="text-muted hover:bg-sunken hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2 text-[13px] lg:px-2.5 font-medium -outline-offset-2 aria-[current]:font-semibold"
        >
          <Icon aria-hidden className="size-4 max-lg:hidden" />
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function ClusterSwitcher({ cluster, names }: { cluster: string; names: string[] }) {
  const { path, range } = usePlace();
  return (
    <Menu
      name="Cluster"
      shrinks
      buttonClassName="button w-full justify-between"
      panelClassName="max-h-96 w-56 overflow-y-auto max-lg:right-0"
      label={
        <>
          <span className="truncate">{cluster}</span>
          <ChevronsUpDown aria-hidden className="text-muted size-3.5 shrink-0" />
        </>
      }
    >
      {names.map((name) => (
        <Link
          key={name}
          href={clusterLinks(name, range).page(path)}
          aria-current={name === cluster}
          className="menu-item wrap-anywhere"
        >
          {name}
        </Link>
      ))}
      <Link href="/clusters" className="menu-item text-muted">
        All clusters
      </Link>
    </Menu>
  );
}

'use client';

import {
  Activity,
  Bell,
  Building2,
  ChevronsUpDown,
  GitCompareArrows,
  Gauge,
  Layers,
  ListEnd,
  Menu as MenuIcon,
  Server,
  Siren,
  TrendingUp,
  Users,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { clusterLinks } from '@/app/_lib/links';
import { quotaTabs } from '@/app/_lib/quota-tabs';
import { Link } from '../link';
import { Menu } from '../menu';
import type { Page } from './finder-options';
import { useRole } from './role-scope';

interface Section extends Page {
  Icon: LucideIcon;
  /** Its label on a narrow screen. */
  short?: string;
  ofAllTeams?: true;
}

const SECTIONS: Section[] = [
  { path: '', label: 'Triage', Icon: Activity, also: 'home verdict' },
  { path: '/clients', label: 'Clients', Icon: Users, also: 'producers users throttled' },
  {
    path: '/groups',
    label: 'Consumer groups',
    short: 'Groups',
    Icon: ListEnd,
    also: 'consumers lag',
  },
  { path: '/quotas', label: 'Quotas', Icon: Gauge, also: 'limits' },
  { path: '/isr', label: 'ISR', Icon: GitCompareArrows, also: 'replicas replication partitions' },
  { path: '/brokers', label: 'Brokers', Icon: Server, also: 'uptime' },
  { path: '/topics', label: 'Topics', Icon: Layers, also: 'skew' },
  { path: '/incidents', label: 'Incidents', Icon: Siren },
  { path: '/alerts', label: 'Alerts', Icon: Bell, also: 'silences' },
  { path: '/teams', label: 'Teams', Icon: Building2, ofAllTeams: true },
  {
    path: '/capacity',
    label: 'Capacity',
    Icon: TrendingUp,
    also: 'review forecast',
    ofAllTeams: true,
  },
  { path: '/setup', label: 'Setup', Icon: Wrench, also: 'doctor', ofAllTeams: true },
];

/** Those that the viewer's role can open. */
export function useSections(): Section[] {
  const role = useRole();
  const tabs = quotaTabs(role)
    .slice(1)
    .map((tab) => ({ ...tab, also: 'quotas' }));
  return SECTIONS.filter(({ ofAllTeams }) => role !== 'member' || !ofAllTeams).map((section) =>
    section.path === '/quotas' ? { ...section, tabs } : section,
  );
}

function usePlace() {
  const [, , cluster, section] = usePathname().split('/');
  return {
    inCluster: Boolean(cluster),
    path: section ? `/${section}` : '',
    range: Object.fromEntries(useSearchParams()),
  };
}

interface NavigationLink {
  href: string;
  label: string;
  short?: string;
  Icon: LucideIcon;
  isCurrent: boolean;
}

export function NavigationLinks({ label, links }: { label: string; links: NavigationLink[] }) {
  const current = links.find(({ isCurrent }) => isCurrent);
  return (
    <>
      {/* Two rows of links would push a phone's first action off its screen. */}
      <nav aria-label={label} className="shrink-0 sm:hidden">
        <Menu
          name="Pages"
          panelClassName="right-0 w-52"
          label={
            <>
              <MenuIcon aria-hidden className="text-muted size-3.5" />
              {current && (current.short ?? current.label)}
            </>
          }
        >
          {links.map(({ href, label, Icon, isCurrent }) => (
            <Link key={label} href={href} aria-current={isCurrent} className="menu-item h-9">
              <Icon aria-hidden className="size-4" />
              {label}
            </Link>
          ))}
        </Menu>
      </nav>
      <nav
        aria-label={label}
        className="flex max-sm:hidden max-lg:w-full max-lg:flex-wrap lg:min-h-0 lg:flex-col lg:gap-y-0.5 lg:overflow-y-auto"
      >
        {links.map(({ href, label, short, Icon, isCurrent }) => (
          <Link
            key={label}
            href={href}
            aria-current={isCurrent ? 'page' : undefined}
            className="text-muted hover:bg-sunken hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2 text-[13px] lg:px-2.5 font-medium -outline-offset-2 aria-[current]:font-semibold"
          >
            <Icon aria-hidden className="size-4 max-lg:hidden" />
            <span className={short && 'max-lg:sr-only'}>{label}</span>
            {short && (
              <span aria-hidden className="lg:hidden">
                {short}
              </span>
            )}
          </Link>
        ))}
      </nav>
    </>
  );
}

export function Navigation({ cluster }: { cluster: string }) {
  const place = usePlace();
  const links = useSections().map(({ path, ...section }) => ({
    ...section,
    href: clusterLinks(cluster, place.range).page(path),
    isCurrent: place.inCluster && path === place.path,
  }));
  return <NavigationLinks label="Pages" links={links} />;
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
      <Link href="/clusters" className="menu-item font-medium">
        All clusters
      </Link>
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
    </Menu>
  );
}

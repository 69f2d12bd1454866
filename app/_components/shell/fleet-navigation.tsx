'use client';

import { Activity, Boxes, Siren, TrendingUp } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { withQuery } from '@/app/_lib/search-params';
import { NavigationLinks } from './navigation';
import { useRole } from './role-scope';

const SECTIONS = [
  { path: '/clusters', label: 'Clusters', Icon: Boxes },
  { path: '/triage', label: 'Triage', Icon: Activity },
  { path: '/incidents', label: 'Incidents', Icon: Siren },
  { path: '/capacity', label: 'Capacity', Icon: TrendingUp, ofAllTeams: true },
];

/** The pages about all clusters that the viewer's role can open. */
export function useFleetSections() {
  const role = useRole();
  return SECTIONS.filter(({ ofAllTeams }) => role !== 'member' || !ofAllTeams);
}

export function FleetNavigation() {
  const [here, query] = [usePathname(), useSearchParams()];
  const range = { from: query.get('from'), to: query.get('to') };
  const links = useFleetSections().map(({ path, ...section }) => ({
    ...section,
    href: withQuery(path, range),
    isCurrent: path === here,
  }));
  return (
    <>
      <p className="eyebrow -mb-2 px-2 max-lg:hidden">All clusters</p>
      <NavigationLinks label="All clusters" links={links} />
    </>
  );
}

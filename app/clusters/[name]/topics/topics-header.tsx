import { PageHeader } from '@/app/_components/section';
import { Tabs } from '@/app/_components/tabs';
import type { ClusterLinks } from '@/app/_lib/links';

const TABS = { '/topics': 'Topics', '/groups': 'Consumer groups' };

export function TopicsHeader({
  links,
  path,
  hint,
}: {
  links: ClusterLinks;
  path: keyof typeof TABS;
  hint: string;
}) {
  const tabs = Object.entries(TABS).map(([to, label]) => ({
    label,
    href: links.page(to),
    current: to === path,
  }));
  return <PageHeader title={TABS[path]} hint={hint} actions={<Tabs tabs={tabs} />} />;
}

import { Link } from '@/app/_components/link';
import { PageHeader } from '@/app/_components/section';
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
  const tabs = Object.entries(TABS).map(([to, label]) => (
    <Link
      key={to}
      href={links.page(to)}
      aria-current={to === path ? 'page' : undefined}
      className={to === path ? 'button button-primary' : 'button'}
    >
      {label}
    </Link>
  ));
  return <PageHeader title={TABS[path]} hint={hint} actions={tabs} />;
}

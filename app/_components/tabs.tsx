import { Link } from './link';

/** Links to the other views of a page, with the present one marked. */
export const Tabs = ({ tabs }: { tabs: { label: string; href: string; current: boolean }[] }) =>
  tabs.map(({ label, href, current }) => (
    <Link
      key={label}
      href={href}
      scroll={false}
      aria-current={current ? 'page' : undefined}
      className={current ? 'button button-primary' : 'button'}
    >
      {label}
    </Link>
  ));

'use client';

import { createContext, use, type ReactNode } from 'react';
import { clusterLinks, linkTo, type Named, type RangeParams } from '@/app/_lib/links';
import { holdsWithheld } from '@/lib/model/withheld';
import { Link } from './link';

interface LinkScopeValue extends RangeParams {
  cluster: string;
}

const ScopeContext = createContext<LinkScopeValue>({ cluster: '' });

/** The cluster and the range to which the names inside it lead. */
export function LinkScope({ children, ...scope }: LinkScopeValue & { children: ReactNode }) {
  return <ScopeContext value={scope}>{children}</ScopeContext>;
}

export function LinkToName({
  className,
  children,
  ...named
}: Named & { className?: string; children: ReactNode }) {
  const { cluster, ...range } = use(ScopeContext);
  if (holdsWithheld(named.name))
    return (
      <span className="text-muted" title="This name is not the team’s, and is not shown">
        {children}
      </span>
    );
  return (
    <Link href={linkTo(clusterLinks(cluster, range), named)} className={className}>
      {children}
    </Link>
  );
}

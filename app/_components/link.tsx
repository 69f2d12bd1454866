'use client';

import NextLink, { useLinkStatus } from 'next/link';
import type { ComponentProps } from 'react';
import { Loading } from './loading';

const LinkProgress = () => <Loading when={useLinkStatus().pending} />;

/** Never prefetches: a table of links would otherwise run a page's queries for every row. */
export function Link({ children, className = 'link', ...rest }: ComponentProps<typeof NextLink>) {
  return (
    <NextLink prefetch={false} className={className} {...rest}>
      {children}
      <LinkProgress />
    </NextLink>
  );
}

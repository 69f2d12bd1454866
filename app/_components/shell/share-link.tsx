'use client';

import { Link2 } from 'lucide-react';
import { useState } from 'react';
import { absoluteParams, rangeOrNull } from '@/app/_lib/range-input';
import { CommandBlock } from '../command-block';
import { Menu } from '../menu';
import { readShownAt } from './shown-at';

interface PageRange {
  hasOwnRange?: boolean;
  defaultSpanMs?: number;
}

function addressOfThisView({ hasOwnRange, defaultSpanMs }: PageRange): string {
  const url = new URL(location.href);
  const range =
    !hasOwnRange &&
    rangeOrNull(Object.fromEntries(url.searchParams), readShownAt(), 'UTC', defaultSpanMs);
  for (const [end, time] of Object.entries(range ? absoluteParams(range) : {})) {
    url.searchParams.set(end, time);
  }
  return url.href;
}

/** "The last 15 minutes" will be other minutes when a colleague opens it, so this link fixes them. */
export function ShareLink(page: PageRange) {
  const [address, setAddress] = useState('');
  return (
    <Menu
      name="Link to this view"
      label={<Link2 aria-hidden className="size-3.5" />}
      buttonClassName="button w-8 px-0"
      panelClassName="max-sm:fixed max-sm:inset-x-2 sm:right-0 sm:w-[30rem]"
      onOpen={() => setAddress(addressOfThisView(page))}
    >
      <CommandBlock label="This view, with its times fixed" text={address} />
    </Menu>
  );
}

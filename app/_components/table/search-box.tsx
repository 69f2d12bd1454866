'use client';

import { Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { tableParams } from '@/app/_lib/table-state';
import { visibleName } from '@/lib/text/visible-name';
import { useNavigation } from '../use-navigation';

const TYPING_PAUSE_MS = 250;

interface SearchBoxProps {
  id?: string;
  label: string;
  /** Once it has been, it stays, so that it does not vanish under one who clears it. */
  isNeeded?: boolean;
}

export function SearchBox({ id, label, isNeeded = true }: SearchBoxProps) {
  const [wasNeeded, setNeeded] = useState(isNeeded);
  if (isNeeded && !wasNeeded) setNeeded(true);
  const params = tableParams(id);
  const { query, change, progress } = useNavigation();
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const inUrl = visibleName(query[params.search] ?? '');

  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = inUrl;
  }, [inUrl]);
  useEffect(() => () => clearTimeout(timer.current), []);

  function search(text: string) {
    clearTimeout(timer.current);
    timer.current = setTimeout(
      () => change({ [params.search]: text, [params.page]: null }, 'replace'),
      TYPING_PAUSE_MS,
    );
  }
  if (!wasNeeded) return null;
  return (
    <div className="relative min-w-0 flex-1 sm:max-w-72">
      <Search aria-hidden className="text-muted absolute top-2.5 left-2.5 size-3.5" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        defaultValue={inUrl}
        onChange={(event) => search(event.target.value)}
        className="field w-full pl-8"
      />
      {progress}
    </div>
  );
}

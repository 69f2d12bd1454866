'use client';

import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react';
import type { RangeParams } from '@/app/_lib/links';
import { withQuery } from '@/app/_lib/search-params';
import { formatList } from '@/lib/model/units';
import { finderOptions, type Found } from './finder-options';
import { useFleetSections } from './fleet-navigation';
import { useSections } from './navigation';

const TYPING_PAUSE_MS = 100;

/** Null if the search failed. */
async function search(text: string, prefer: string | undefined, signal: AbortSignal) {
  try {
    const reply = await fetch(withQuery('/api/v1/names', { q: text, prefer }), { signal });
    return reply.ok ? ((await reply.json()) as Found) : null;
  } catch {
    return null;
  }
}

interface FinderProps {
  clusters: string[];
  current?: string;
  range: RangeParams;
  onChoose: (href: string) => void;
}

export function Finder({ clusters, current, range, onChoose }: FinderProps) {
  const [text, setText] = useState('');
  const [answer, setAnswer] = useState<{ text: string; found: Found | null }>();
  const [selected, setSelected] = useState<string>();
  /** Enter was pressed before the answer to the text was in. */
  const [entered, setEntered] = useState(false);
  const [id, list] = [useId(), useRef<HTMLUListElement>(null)];
  const [sections, fleetSections] = [useSections(), useFleetSections()];
  const here = clusters.length > 1 ? current : clusters[0];

  useEffect(() => {
    const abort = new AbortController();
    async function find() {
      const found = await search(text, here, abort.signal);
      if (!abort.signal.aborted) setAnswer({ text, found });
    }
    const timer = setTimeout(() => void find(), TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [here, text]);

  const settled = answer?.text === text;
  const names = answer?.found?.names ?? [];
  const options = finderOptions(text, names, { clusters, here, range, sections, fleetSections });
  const place = Math.max(
    0,
    options.findIndex(({ href }) => href === selected),
  );
  const chosen = entered && (settled || selected !== undefined) ? options[place]?.href : undefined;
  const unread = (answer?.found?.unread ?? []).map(({ cluster }) => cluster);

  useEffect(() => {
    if (chosen) onChoose(chosen);
  }, [chosen, onChoose]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') {
      // Or it would press the button that gets the focus back.
      event.preventDefault();
      setEntered(true);
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = (place + step + options.length) % options.length;
    setSelected(options[next]?.href);
    list.current?.children[next]?.scrollIntoView({ block: 'nearest' });
  }

  return (
    <>
      <input
        role="combobox"
        aria-label="Find"
        aria-expanded
        aria-autocomplete="list"
        aria-controls={id}
        aria-activedescendant={options.length > 0 ? `${id}-${place}` : undefined}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setSelected(undefined);
          setEntered(false);
        }}
        onKeyDown={onKeyDown}
        placeholder="Page, client, user, topic, partition, group or broker"
        className="placeholder:text-muted h-12 w-full border-b px-4 text-base outline-none"
      />
      {answer?.found === null && (
        <p role="alert" className="text-bad px-4 pt-3">
          Names could not be loaded. Type on to try again.
        </p>
      )}
      {unread.length > 0 && (
        <p role="alert" className="text-warn px-4 pt-3">
          The names in {formatList(unread)} could not be read.
        </p>
      )}
      <ul
        key={answer?.text}
        ref={list}
        id={id}
        role="listbox"
        aria-label="Found"
        aria-busy={!settled}
        className="max-h-96 overflow-y-auto p-1.5"
      >
        {options.map(({ href, label, note }, index) => (
          <li
            key={href}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === place}
            onClick={() => onChoose(href)}
            className="menu-item aria-selected:bg-accent-soft cursor-pointer"
          >
            <bdi className="truncate">{label}</bdi>
            <span className="text-muted ml-auto shrink-0 text-xs">{note}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

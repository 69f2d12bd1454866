'use client';

import { Command } from 'cmdk';
import { useEffect, useState } from 'react';
import { clusterLinks, linkTo, type RangeParams } from '@/app/_lib/links';
import { withQuery } from '@/app/_lib/search-params';
import { formatList } from '@/lib/model/units';
import type { findFleetNames } from '@/lib/queries/fleet/names';
import { bareName, userNamedBy } from '@/lib/text/pasted-name';
import { useFleetSections } from './fleet-navigation';
import { useSections } from './navigation';

const TYPING_PAUSE_MS = 100;
const MOST_CLUSTERS = 5;

type Found = Awaited<ReturnType<typeof findFleetNames>>;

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
  const [selected, setSelected] = useState('');
  const [sections, fleetSections] = [useSections(), useFleetSections()];
  const isFleet = clusters.length > 1;
  const here = isFleet ? current : clusters[0];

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
  const typed = text.trim().toLowerCase();
  const where = (cluster: string, ...notes: (string | null)[]) =>
    [isFleet && cluster, ...notes].filter(Boolean).join(' · ');
  const acrossClusters = (path: string, client?: string) =>
    withQuery(path, { from: range.from, to: range.to, client });
  const pages = [
    ...clusters
      .filter((name) => isFleet && typed && name.toLowerCase().includes(typed))
      .slice(0, MOST_CLUSTERS)
      .map((name) => ({ href: clusterLinks(name, range).triage(), label: name, note: 'cluster' })),
    ...(here === undefined
      ? []
      : sections.map(({ path, label }) => ({
          href: clusterLinks(here, range).page(path),
          label,
          note: where(here, 'page'),
        }))),
    ...(isFleet ? fleetSections : []).map(({ path, label }) => ({
      href: acrossClusters(path),
      label,
      note: where('all clusters', 'page'),
    })),
  ];
  const question = (href: string, place: string) => ({
    href,
    label: `Is Kafka slow for “${userNamedBy(text) ?? bareName(text)}”?`,
    note: where(place, 'triage'),
  });
  const questions = [
    ...(here === undefined
      ? []
      : [question(clusterLinks(here, range).triage({ client: text }), here)]),
    ...(isFleet ? [question(acrossClusters('/triage', text), 'all clusters')] : []),
  ];
  const options = [
    ...(answer?.found?.names ?? []).map(({ cluster, kind, name, detail }) => ({
      href: linkTo(clusterLinks(cluster, range), { kind, name }),
      label: kind === 'broker' ? `Broker ${name}` : name || '(empty client id)',
      note: where(cluster, detail, kind),
    })),
    ...pages.filter(({ label }) => label.toLowerCase().includes(typed)),
    ...(typed && settled ? questions : []),
  ];
  const unread = (answer?.found?.unread ?? []).map(({ cluster }) => cluster);
  const active = options.find(({ href }) => href === selected) ?? options[0];

  return (
    <Command
      label="Find"
      shouldFilter={false}
      vimBindings={false}
      loop
      // Until the answer is in, the first option is that of an earlier text.
      onKeyDown={(event) => event.key === 'Enter' && !settled && event.preventDefault()}
      value={active?.href ?? ''}
      onValueChange={setSelected}
    >
      <Command.Input
        value={text}
        onValueChange={setText}
        placeholder="Client, user, topic, group or broker"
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
      <Command.List key={answer?.text} className="max-h-96 overflow-y-auto p-1.5">
        {options.map(({ href, label, note }) => (
          <Command.Item
            key={href}
            value={href}
            onSelect={() => onChoose(href)}
            className="menu-item data-[selected=true]:bg-accent-soft cursor-pointer"
          >
            <bdi className="truncate">{label}</bdi>
            <span className="text-muted ml-auto shrink-0 text-xs">{note}</span>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}

'use client';

import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { FoundName } from '@/app/_data/names';
import { clusterLinks, linkToName, type ClusterLinks } from '@/app/_lib/links';
import { useNavigation } from '../use-navigation';
import { SECTIONS } from './navigation';

const TYPING_PAUSE_MS = 100;

function Finder({ links, onChoose }: { links: ClusterLinks; onChoose: (href: string) => void }) {
  const [text, setText] = useState('');
  const [answer, setAnswer] = useState<{ text: string; names: FoundName[] | null }>();
  const [selected, setSelected] = useState('');
  const url = links.api('/names', { q: text, from: null, to: null });

  useEffect(() => {
    const abort = new AbortController();
    async function find() {
      const reply = await fetch(url, { signal: abort.signal })
        .then((response) => response.json() as Promise<{ names?: FoundName[] }>)
        .catch(() => null);
      if (!abort.signal.aborted) setAnswer({ text, names: reply?.names ?? null });
    }
    const timer = setTimeout(() => void find(), TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [url, text]);

  const settled = answer?.text === text;
  const options = [
    ...(answer?.names ?? []).map((found) => ({
      href: linkToName(links, found.kind, found.name),
      label: found.kind === 'broker' ? `Broker ${found.name}` : found.name || '(empty client id)',
      note: [found.detail, found.kind].filter(Boolean).join(' · '),
    })),
    ...SECTIONS.filter(({ label }) => label.toLowerCase().includes(text.trim().toLowerCase())).map(
      ({ path, label }) => ({ href: links.page(path), label, note: 'page' }),
    ),
    ...(text && settled
      ? [
          {
            href: links.triage({ client: text }),
            label: `Is Kafka slow for “${text}”?`,
            note: 'triage',
          },
        ]
      : []),
  ];
  const active = options.find(({ href }) => href === selected) ?? options[0];

  return (
    <Command
      label="Find"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={active?.href ?? ''}
      onValueChange={setSelected}
    >
      <Command.Input
        value={text}
        onValueChange={setText}
        placeholder="Client, user, topic, group or broker"
        className="placeholder:text-muted h-12 w-full border-b px-4 text-base outline-none"
      />
      {answer?.names === null && (
        <p role="alert" className="text-bad px-4 pt-3">
          Names could not be loaded. Type on to try again.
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

export function QuickFind({ cluster }: { cluster: string }) {
  const navigation = useNavigation();
  const dialog = useRef<HTMLDialogElement>(null);
  const [open, setOpen] = useState(false);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key.toLowerCase() !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen((wasOpen) => !wasOpen);
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
  useEffect(() => {
    if (!open) return dialog.current?.close();
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.focus();
  }, [open]);

  function choose(href: string) {
    setOpen(false);
    navigation.open(href);
  }
  return (
    <>
      <button
        type="button"
        onClick={() => setOpen(true)}
        className="button text-muted mr-auto font-normal md:w-80 md:justify-start"
      >
        <Search aria-hidden className="size-3.5" />
        <span className="max-md:sr-only">Find a client, topic or broker</span>
        <kbd className="ml-auto font-sans text-xs max-md:hidden">Ctrl K</kbd>
      </button>
      <dialog
        ref={dialog}
        aria-label="Find"
        onClose={() => setOpen(false)}
        onClick={(event) => event.target === event.currentTarget && setOpen(false)}
        className="card text-ink mx-auto mt-[12vh] w-xl max-w-[94vw] shadow-2xl backdrop:bg-black/40"
      >
        {open && <Finder links={clusterLinks(cluster, navigation.query)} onChoose={choose} />}
      </dialog>
      {navigation.progress}
    </>
  );
}

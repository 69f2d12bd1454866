'use client';

import { Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useNavigation } from '../use-navigation';
import { Finder } from './finder';

/** `current` is the cluster whose page this is. */
export function QuickFind({ clusters, current }: { clusters: string[]; current?: string }) {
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
        {open && (
          <Finder
            clusters={clusters}
            current={current}
            range={navigation.query}
            onChoose={choose}
          />
        )}
      </dialog>
      {navigation.progress}
    </>
  );
}

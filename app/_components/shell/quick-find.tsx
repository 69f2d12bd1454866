'use client';

import { Search } from 'lucide-react';
import { useCallback, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useNavigation } from '../use-navigation';
import { Finder } from './finder';

/** `current` is the cluster whose page this is. */
export function QuickFind({ clusters, current }: { clusters: string[]; current?: string }) {
  const navigation = useNavigation();
  const dialog = useRef<HTMLDialogElement>(null);
  /** Counts the openings, each of which starts with an empty finder. Null while it is closed. */
  const [opening, setOpening] = useState<number | null>(null);

  const open = useCallback(() => {
    // At once, so that the next key finds the field.
    flushSync(() => setOpening((last) => (last ?? 0) + 1));
    dialog.current?.showModal();
  }, []);
  function close() {
    dialog.current?.close();
    setOpening(null);
  }

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key.toLowerCase() !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (dialog.current?.open) close();
      else open();
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [open]);

  function choose(href: string) {
    close();
    navigation.open(href);
  }
  return (
    <>
      <button
        type="button"
        onClick={open}
        className="button text-muted mr-auto font-normal md:w-80 md:justify-start"
      >
        <Search aria-hidden className="size-3.5" />
        <span className="max-md:sr-only">Find a page, client or topic</span>
        <kbd className="ml-auto font-sans text-xs max-md:hidden">Ctrl K</kbd>
      </button>
      <dialog
        ref={dialog}
        aria-label="Find"
        onClose={(event) => event.currentTarget.open || close()}
        onClick={(event) => event.target === event.currentTarget && close()}
        className="card text-ink mx-auto mt-[12vh] w-xl max-w-[94vw] shadow-2xl backdrop:bg-black/40"
      >
        {opening !== null && (
          <Finder
            key={opening}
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

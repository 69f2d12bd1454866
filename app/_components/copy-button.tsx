'use client';

import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type MouseEvent } from 'react';

const FEEDBACK = { copied: 'Copied', selected: 'Press Ctrl-C' };

/** Copies the `pre` of the figure that it stands in. */
export function CopyButton() {
  const [state, setState] = useState<keyof typeof FEEDBACK | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setState(null), 2500);
    return () => clearTimeout(timer);
  }, [state]);

  async function copy(event: MouseEvent<HTMLElement>) {
    const block = event.currentTarget.closest('figure')?.querySelector('pre');
    if (!block) return;
    try {
      await navigator.clipboard.writeText(block.textContent);
      setState('copied');
    } catch {
      // Over plain HTTP on another host, browsers offer no clipboard.
      block.closest('details')?.setAttribute('open', '');
      getSelection()?.selectAllChildren(block);
      setState('selected');
    }
  }

  const Icon = state === 'copied' ? Check : Copy;
  return (
    <button
      type="button"
      onClick={(event) => void copy(event)}
      className="button h-6 px-1.5 text-xs print:hidden"
    >
      <Icon aria-hidden className="size-3" />
      <span aria-live="polite">{state ? FEEDBACK[state] : 'Copy'}</span>
    </button>
  );
}

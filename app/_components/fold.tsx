'use client';

import { ChevronRight } from 'lucide-react';
import { useEffect, useRef, useState, type ComponentProps, type ReactNode } from 'react';

/** Opens it while the page prints, and when the URL's anchor is it or lies inside it. */
function openWhenNeeded(fold: HTMLDetailsElement): () => void {
  const listening = new AbortController();
  const on = (event: string, listener: () => void) =>
    addEventListener(event, listener, { signal: listening.signal });

  function revealAnchor() {
    const target = document.getElementById(location.hash.slice(1));
    if (!target || fold.open || !fold.contains(target)) return;
    fold.open = true;
    target.scrollIntoView();
  }
  let wasOpen = fold.open;
  revealAnchor();
  on('hashchange', revealAnchor);
  on('beforeprint', () => ([wasOpen, fold.open] = [fold.open, true]));
  on('afterprint', () => (fold.open = wasOpen));
  return () => listening.abort();
}

interface FoldProps extends Omit<ComponentProps<'details'>, 'title'> {
  title: ReactNode;
  /** What is inside, in a line. Like the title it holds no link, since a click on it unfolds. */
  gist?: ReactNode;
  /** Without the card, for use inside one. */
  plain?: boolean;
}

/** One line that unfolds. Link into it with a plain `<a href="#id">`. */
export function Fold({
  title,
  gist,
  plain,
  open = false,
  className = '',
  children,
  ...details
}: FoldProps) {
  const ref = useRef<HTMLDetailsElement>(null);
  // Only the reader closes it, so that it stays open under one who clears a search inside it.
  const [wasAskedOpen, setAskedOpen] = useState(open);
  if (open && !wasAskedOpen) setAskedOpen(true);
  useEffect(() => (ref.current ? openWhenNeeded(ref.current) : undefined), []);
  return (
    <details
      ref={ref}
      open={wasAskedOpen}
      // The browser may open it before React takes over.
      suppressHydrationWarning
      className={`print:details-content:[content-visibility:visible] ${plain ? 'min-w-0' : 'card'} ${className}`}
      {...details}
    >
      <summary
        className={`hover:text-accent flex list-none gap-1.5 text-[13px] leading-5 [&::-webkit-details-marker]:hidden ${plain ? 'w-fit py-0.5' : 'rounded-lg px-3 py-2'}`}
      >
        <ChevronRight
          aria-hidden
          className="text-muted mt-0.5 size-4 shrink-0 print:hidden [[open]>summary>&]:rotate-90"
        />
        <span className="min-w-0 flex-1 wrap-anywhere">
          <span className={`mr-1.5 ${plain ? 'font-medium' : 'font-semibold'}`}>{title}</span>{' '}
          {gist && <span className="text-muted">{gist}</span>}
        </span>
      </summary>
      <div className={`space-y-3 ${plain ? 'pt-2' : 'border-t p-3'}`}>{children}</div>
    </details>
  );
}

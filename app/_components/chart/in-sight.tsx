'use client';

import { useEffect, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';

/** Far enough ahead that scrolling never meets an empty chart. */
const AHEAD = '200% 0px';

/** What comes into being because of a print has missed its event. */
let isPrinting = false;

/** Whether the element is unfolded and near the screen, or the page has been printed. */
export function useInSight() {
  const ref = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [wasPrinted, setPrinted] = useState(isPrinting);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => setNear(entries.at(-1)?.isIntersecting ?? false),
      { rootMargin: AHEAD },
    );
    function drawForPrint() {
      isPrinting = true;
      // The browser takes its copy as soon as the listeners return.
      flushSync(() => setPrinted(true));
      isPrinting = false;
    }
    if (ref.current) observer.observe(ref.current);
    addEventListener('beforeprint', drawForPrint);
    return () => {
      observer.disconnect();
      removeEventListener('beforeprint', drawForPrint);
    };
  }, []);
  return [ref, isNear || wasPrinted] as const;
}

/** Its children cost the page nothing until it is first in sight. */
export function OnceInSight({ children }: { children: ReactNode }) {
  const [ref, inSight] = useInSight();
  const [wasSeen, setSeen] = useState(false);
  if (inSight && !wasSeen) setSeen(true);
  return <div ref={ref}>{wasSeen && children}</div>;
}

import { useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';

/** Far enough ahead that scrolling never meets an empty chart. */
const AHEAD = '200% 0px';

/** Whether the element is unfolded and near the screen, or the page is being printed. */
export function useInSight() {
  const ref = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [wasPrinted, setPrinted] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => setNear(entries.at(-1)?.isIntersecting ?? false),
      { rootMargin: AHEAD },
    );
    // The browser takes its copy as soon as the listeners return.
    const drawForPrint = () => flushSync(() => setPrinted(true));
    if (ref.current) observer.observe(ref.current);
    addEventListener('beforeprint', drawForPrint);
    return () => {
      observer.disconnect();
      removeEventListener('beforeprint', drawForPrint);
    };
  }, []);
  return [ref, isNear || wasPrinted] as const;
}

import { usePathname, useRouter } from 'next/navigation';
import { useEffect, useState, useTransition } from 'react';
import { checkReadiness, type Readiness } from './readiness';

/** A pointer that has rested this long is parked, not reading. */
const ATTENTION_MS = 30_000;
const TICK_MS = 1_000;
const READING_AREAS = 'main :is(figure, table, article, [data-plot])';

export type LiveState = Readiness | 'reading';

/** Reloads the page's data in place, but not in a hidden tab, nor under someone who is reading. */
export function useLiveRefresh(enabled: boolean, everyMs: number): LiveState {
  const [router, page] = [useRouter(), usePathname()];
  const [state, setState] = useState<LiveState>('ready');
  const [refreshing, startTransition] = useTransition();

  useEffect(() => {
    if (!enabled || refreshing) return;
    let [dueAt, attentionUntil, stopped] = [Date.now() + everyMs, 0, false];

    const attend = ({ target }: Event) => {
      const reading = target instanceof Element && target.closest(READING_AREAS);
      attentionUntil = reading ? Date.now() + ATTENTION_MS : 0;
    };
    const isReading = () => Date.now() < attentionUntil || getSelection()?.isCollapsed === false;

    async function tick() {
      if (document.hidden || Date.now() < dueAt) return;
      if (isReading()) return setState('reading');
      dueAt = Date.now() + everyMs;
      const readiness = await checkReadiness();
      if (stopped) return;
      setState(readiness);
      if (readiness === 'ready') startTransition(() => router.refresh());
    }

    const events = ['pointermove', 'pointerdown', 'wheel', 'keyup'];
    events.forEach((type) => document.addEventListener(type, attend, { passive: true }));
    const timer = setInterval(() => void tick(), TICK_MS);
    return () => {
      stopped = true;
      clearInterval(timer);
      events.forEach((type) => document.removeEventListener(type, attend));
    };
    // A click that led to another page was no reading of it.
  }, [enabled, everyMs, refreshing, router, page]);

  return state;
}

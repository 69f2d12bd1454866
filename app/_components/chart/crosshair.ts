import { useSyncExternalStore } from 'react';

// Outside React's tree, so that a moving pointer redraws the overlays and never the plots.
let moment: number | null = null;
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function moveCrosshair(at: number | null): void {
  moment = at;
  listeners.forEach((listener) => listener());
}

/** The one moment that all charts point at. */
export const useCrosshair = (): number | null =>
  useSyncExternalStore(
    subscribe,
    () => moment,
    () => null,
  );

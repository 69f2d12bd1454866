'use client';

import { createPortal } from 'react-dom';

/** The old page stays readable meanwhile. A streamed placeholder would hide the verdict until scripts ran. */
export function Loading({ when }: { when: boolean }) {
  if (!when) return null;
  return createPortal(
    <div role="status" className="pointer-events-none fixed inset-x-0 top-0 z-50">
      <div className="bg-accent h-0.5 w-11/12 animate-[advance_6s_cubic-bezier(0,1,0.3,1)]" />
      <p className="card mx-auto mt-14 w-fit animate-[appear_0.2s_3s_both] px-3 py-2 shadow-lg">
        Still loading. A shorter range answers sooner.
      </p>
    </div>,
    document.body,
  );
}

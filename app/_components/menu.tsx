'use client';

import { useEffect, useRef, type ReactNode } from 'react';

interface MenuProps {
  label: ReactNode;
  /** For a label that is only an icon, or does not say what the menu is for. */
  name?: string;
  /** Gives way, and cuts its label short, where there is little room. */
  shrinks?: boolean;
  buttonClassName?: string;
  panelClassName?: string;
  onOpen?: () => void;
  children: ReactNode;
}

/** Closes the menu that this lies in. The focus would be lost with the panel, so its button gets it. */
export function closeMenu(inside: Element): void {
  const menu = inside.closest('details');
  menu?.querySelector('summary')?.focus();
  menu?.removeAttribute('open');
}

/** A panel under a button. Escape, a click or focus elsewhere, or following a link closes it. */
export function Menu({
  label,
  name,
  shrinks = false,
  buttonClassName = 'button',
  panelClassName = 'right-0',
  onOpen,
  children,
}: MenuProps) {
  const details = useRef<HTMLDetailsElement>(null);

  useEffect(() => {
    function dismiss(event: Event) {
      const menu = details.current;
      if (!menu?.open || !(event.target instanceof Element)) return;
      if (event instanceof KeyboardEvent) {
        if (event.key === 'Escape') closeMenu(menu);
      } else if (!menu.contains(event.target)) {
        menu.open = false;
      } else if (event.type === 'click' && event.target.closest('a')) {
        closeMenu(menu);
      }
    }
    const events = ['click', 'focusin', 'keydown'];
    events.forEach((type) => document.addEventListener(type, dismiss));
    return () => events.forEach((type) => document.removeEventListener(type, dismiss));
  }, []);

  return (
    <details
      ref={details}
      onToggle={(event) => event.currentTarget.open && onOpen?.()}
      className={`relative ${shrinks ? 'min-w-0' : 'shrink-0'}`}
    >
      <summary title={name} className={`list-none ${buttonClassName}`}>
        {name && <span className="sr-only">{name} </span>}
        {label}
      </summary>
      <div className={`card absolute z-40 mt-1 p-1.5 shadow-xl ${panelClassName}`}>{children}</div>
    </details>
  );
}

'use client';

import { useEffect, useRef } from 'react';

const TYPING_PAUSE_MS = 1_000;

interface DateFieldProps {
  label: string;
  value: string;
  max: string;
  /** Given the day's midnight, as if in UTC. */
  onPick: (day: number) => void;
}

/** Nearly every digit makes a date, so a typed one counts after a pause, on Enter or on leaving. */
export function DateField({ label, value, max, onPick }: DateFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const isTyped = useRef(false);

  useEffect(() => {
    if (input.current && !isTyped.current) input.current.value = value;
  }, [value]);
  useEffect(() => {
    const endTyping = () => (isTyped.current = false);
    addEventListener('popstate', endTyping);
    return () => {
      removeEventListener('popstate', endTyping);
      clearTimeout(timer.current);
    };
  }, []);

  function pick(field: HTMLInputElement) {
    clearTimeout(timer.current);
    if (field.validity.valid && field.value !== value) onPick(field.valueAsNumber);
  }
  return (
    <input
      ref={input}
      type="date"
      required
      aria-label={label}
      className="field"
      defaultValue={value}
      min="2000-01-01"
      max={max}
      onPointerDown={() => (isTyped.current = false)}
      onKeyDown={({ key, currentTarget }) => {
        isTyped.current = true;
        if (key === 'Enter' && currentTarget.reportValidity()) pick(currentTarget);
      }}
      onChange={({ target }) => {
        clearTimeout(timer.current);
        timer.current = setTimeout(() => pick(target), isTyped.current ? TYPING_PAUSE_MS : 0);
      }}
      onBlur={({ target }) => {
        isTyped.current = false;
        if (!target.validity.valid) target.value = value;
        pick(target);
      }}
    />
  );
}

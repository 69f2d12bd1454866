import type { ReactNode } from 'react';
import { ToneIcon, type Tone } from './badge';

/** The children say why there is nothing to show, and what to do next. */
export function EmptyState({
  title,
  tone = 'unknown',
  children,
}: {
  title: string;
  tone?: Tone;
  children: ReactNode;
}) {
  return (
    <div className="card flex flex-col items-center gap-2 px-4 py-10 text-center">
      <ToneIcon tone={tone} className="size-6" />
      <h2 className="text-base font-semibold wrap-anywhere">{title}</h2>
      <div className="text-muted w-full max-w-2xl space-y-3 wrap-anywhere">{children}</div>
    </div>
  );
}

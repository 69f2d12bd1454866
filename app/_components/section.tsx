import type { ReactNode } from 'react';

interface HeadingProps {
  title: ReactNode;
  /** One line that says how to read what follows. */
  hint?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, hint, actions }: HeadingProps) {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-2">
      <div className="min-w-0">
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {hint && <p className="text-muted mt-0.5 text-[13px] wrap-anywhere">{hint}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
    </div>
  );
}

export function Section({
  title,
  hint,
  actions,
  id,
  children,
}: HeadingProps & { id?: string; children: ReactNode }) {
  return (
    <section id={id} className="min-w-0 space-y-2.5">
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-2">
        <div className="min-w-0">
          <h2 className="text-[15px] font-semibold wrap-anywhere">{title}</h2>
          {hint && <p className="text-muted text-[13px]">{hint}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

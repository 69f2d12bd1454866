import type { ReactNode } from 'react';
import { ToneIcon, TONES, type Tone } from './badge';
import { SourceNote } from './source-note';

/** A dash where nothing was measured, which is never the same as zero. */
export function Measured({
  value,
  format,
}: {
  value: number | null | undefined;
  format: (value: number) => string;
}) {
  if (value != null) return <span className="whitespace-nowrap">{format(value)}</span>;
  return (
    <span role="img" aria-label="Not measured" title="Not measured" className="text-muted">
      –
    </span>
  );
}

export interface Stat {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
  tone?: Tone;
  /** The MBean or request that it came from. */
  source?: string;
}

export function Stats({ stats }: { stats: Stat[] }) {
  return (
    <dl className="flex flex-wrap gap-3">
      {stats.map(({ label, value, hint, tone, source }) => (
        <div key={label} className="card min-w-36 flex-1 py-2.5 pr-2 pl-4">
          <dt className="eyebrow flex min-h-6 items-center justify-between">
            {label}
            {source && <SourceNote source={source} />}
          </dt>
          <dd
            className={`mt-0.5 flex items-center gap-1.5 text-lg font-semibold tabular-nums ${tone ? TONES[tone].text : ''}`}
          >
            {tone && <ToneIcon tone={tone} />}
            {value}
          </dd>
          {hint && <dd className="text-muted text-xs">{hint}</dd>}
        </div>
      ))}
    </dl>
  );
}

/** A bar to set beside a figure, never in its place. */
export function Meter({ share, alarming = false }: { share: number; alarming?: boolean }) {
  return (
    <span
      aria-hidden
      className="bg-line inline-block h-1.5 w-14 shrink-0 overflow-hidden rounded-full align-middle"
    >
      <span
        className={`block h-full ${alarming ? 'bg-warn' : 'bg-accent'}`}
        style={{ width: `${Math.min(share, 1) * 100}%` }}
      />
    </span>
  );
}

import { CircleCheck, CircleHelp, Info, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Severity } from '@/lib/model/finding';

/** Each tone has a shape of its own, so that colour is never the only sign. */
export const TONES = {
  good: { Icon: CircleCheck, text: 'text-good', fill: 'bg-good-soft', border: 'border-good/25' },
  info: { Icon: Info, text: 'text-accent', fill: 'bg-accent-soft', border: 'border-accent/25' },
  warning: {
    Icon: TriangleAlert,
    text: 'text-warn',
    fill: 'bg-warn-soft',
    border: 'border-warn/25',
  },
  critical: { Icon: OctagonAlert, text: 'text-bad', fill: 'bg-bad-soft', border: 'border-bad/25' },
  unknown: { Icon: CircleHelp, text: 'text-muted', fill: 'bg-sunken', border: 'border-line' },
};
export type Tone = keyof typeof TONES;

export function ToneIcon({ tone, className = 'size-4' }: { tone: Tone; className?: string }) {
  const { Icon, text } = TONES[tone];
  return <Icon aria-hidden className={`shrink-0 ${text} ${className}`} />;
}

/** Without a tone it is a plain label. */
export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }) {
  const { text, fill } = TONES[tone ?? 'unknown'];
  return (
    <span
      className={`inline-flex items-center gap-1 rounded px-1.5 py-0.5 align-middle text-xs font-medium whitespace-nowrap ${text} ${fill}`}
    >
      {tone && <ToneIcon tone={tone} className="size-3" />}
      {children}
    </span>
  );
}

const SEVERITY_LABELS = { info: 'Info', warning: 'Warning', critical: 'Critical' };

export const SeverityBadge = ({ severity }: { severity: Severity }) => (
  <Badge tone={severity}>{SEVERITY_LABELS[severity]}</Badge>
);

import type { Verdict } from '@/lib/model/triage';
import { Badge, type Tone } from './badge';

export const VERDICTS: Record<Verdict, { label: string; tone: Tone }> = {
  both: { label: 'Slow and throttled', tone: 'critical' },
  slow: { label: 'Slow', tone: 'critical' },
  throttled: { label: 'Throttled', tone: 'warning' },
  unknown: { label: 'Cannot tell', tone: 'unknown' },
  healthy: { label: 'Healthy', tone: 'good' },
};

export const VerdictBadge = ({ verdict }: { verdict: Verdict }) => (
  <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].label}</Badge>
);

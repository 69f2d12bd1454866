import type { Answer, Verdict } from '@/lib/model/triage';
import { Badge, type Tone } from './badge';

const VERDICT_TONES: Record<Verdict, Tone> = {
  both: 'critical',
  slow: 'critical',
  throttled: 'warning',
  unknown: 'unknown',
  healthy: 'good',
};

/** Never green beside a warning: Kafka may be fine while a consumer is stuck. */
export function toneOf({ verdict, warning }: Pick<Answer, 'verdict' | 'warning'>): Tone {
  if (verdict !== 'healthy' || !warning) return VERDICT_TONES[verdict];
  return warning === 'critical' ? 'critical' : 'warning';
}

export const VerdictBadge = ({ triage }: { triage: Answer }) => (
  <Badge tone={toneOf(triage)}>{triage.headline}</Badge>
);

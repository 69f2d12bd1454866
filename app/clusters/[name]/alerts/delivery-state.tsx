import { Badge } from '@/app/_components/badge';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { DeliveryRecord } from '@/lib/model/alert';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatCount } from '@/lib/model/units';

export const STEP_NAMES = { firing: 'Alert', resolved: 'Resolution', review: 'Review' };

export const OVERDUE_MS = 2 * MINUTE_MS;

/** Silences and deliveries go by the clock, even while the polls lie ahead of it. */
export const wallClockOf = ({ now, clockBehindMs }: ClusterView): number => now - clockBehindMs;

export function DeliveryBadge({ delivery: { state, problem } }: { delivery: DeliveryRecord }) {
  if (state === 'failed') return <Badge tone="critical">Not sent</Badge>;
  if (state === 'sent') return <Badge tone={problem ? 'warning' : 'good'}>Sent</Badge>;
  return problem ? <Badge tone="warning">Retrying</Badge> : <Badge tone="unknown">Waiting</Badge>;
}

export function DeliveryDetail({ delivery, now }: { delivery: DeliveryRecord; now: number }) {
  const { state, problem, attempts, dueAt } = delivery;
  if (state !== 'waiting') return problem;
  if (problem && dueAt > now) {
    return (
      <>
        {problem} {formatCount(attempts, 'try', 'tries')} so far; the next is at{' '}
        <Time at={dueAt} as="clock" />.
      </>
    );
  }
  if (now - dueAt < OVERDUE_MS) return problem;
  return `${problem ?? ''} It is behind an earlier message, or no running process has this route.`;
}

import { Badge } from '@/app/_components/badge';
import { Time } from '@/app/_components/time';
import { OVERDUE_MS } from '@/app/_lib/delivery';
import type { DeliveryRecord } from '@/lib/model/alert';
import { formatCount } from '@/lib/model/units';

export const STEP_NAMES = { firing: 'Alert', resolved: 'Resolution', review: 'Review' };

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

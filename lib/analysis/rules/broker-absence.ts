import { SECOND_MS } from '@/lib/model/time-range';
import type { RuleContext } from './rule';

/** A replica on a broker that Kafka does not list is on a broker that is away. */
export const isAway = ({ cluster }: RuleContext, id: number): boolean =>
  !cluster.brokers.some((broker) => broker.id === id && broker.awaySince === null);

/** Stopping, away, or catching up after its return, for no longer than a restart takes. */
export function isBrieflyAbsent(context: RuleContext, id: number): boolean {
  const briefMs = context.thresholds.brokerAwaySeconds * SECOND_MS;
  const awaySince = context.cluster.brokers.find((broker) => broker.id === id)?.awaySince ?? null;
  if (awaySince !== null) return context.at - awaySince < briefMs;

  const lastExit = context.recentIsrEvents.findLast(
    ({ kind, reason, brokers }) =>
      kind === 'shrink' && reason !== 'reassignment' && brokers.includes(id),
  );
  const sinceExitMs = context.at - (lastExit?.at ?? -Infinity);
  // A broker that stops cleanly leaves its ISRs a while before Kafka stops listing it.
  if (lastExit?.reason === 'broker-away' && sinceExitMs < briefMs) return true;

  const secondsUp = context.brokers.find((broker) => broker.id === id)?.secondsUp ?? Infinity;
  // A replica that has dropped out since the start is falling behind, not catching up.
  return secondsUp * SECOND_MS < Math.min(briefMs, sinceExitMs);
}

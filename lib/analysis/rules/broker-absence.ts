import { SECOND_MS } from '@/lib/model/time-range';
import type { RuleContext } from './rule';

/** A replica on a broker that Kafka does not list is on a broker that is away. */
export const isAway = ({ cluster }: RuleContext, id: number): boolean =>
  !cluster.brokers.some((broker) => broker.id === id && broker.awaySince === null);

/** Away, or catching up after its return, for no longer than a restart takes. */
export function isBrieflyAbsent(context: RuleContext, id: number): boolean {
  const briefMs = context.thresholds.brokerAwaySeconds * SECOND_MS;
  const awaySince = context.cluster.brokers.find((broker) => broker.id === id)?.awaySince ?? null;
  if (awaySince !== null) return context.at - awaySince < briefMs;

  const upMs =
    (context.brokers.find((broker) => broker.id === id)?.secondsUp ?? Infinity) * SECOND_MS;
  // A replica that has dropped out since the start is falling behind, not catching up.
  const droppedOut = context.recentIsrEvents.some(
    ({ at, kind, reason, brokers }) =>
      kind === 'shrink' && reason === null && brokers.includes(id) && at > context.at - upMs,
  );
  return upMs < briefMs && !droppedOut;
}

import { SECOND_MS } from '@/lib/model/time-range';
import type { RuleContext } from './rule';

/** A replica on a broker that Kafka does not list is on a broker that is away. */
export const isAway = ({ cluster }: RuleContext, id: number): boolean =>
  !cluster.brokers.some((broker) => broker.id === id && broker.awaySince === null);

/** Away, or catching up after its return, for no longer than a restart takes. */
export function isBrieflyAbsent(context: RuleContext, id: number): boolean {
  const awaySince = context.cluster.brokers.find((broker) => broker.id === id)?.awaySince ?? null;
  const seconds =
    awaySince === null
      ? context.brokers.find((broker) => broker.id === id)?.secondsUp
      : (context.at - awaySince) / SECOND_MS;
  return (seconds ?? Infinity) < context.thresholds.brokerAwaySeconds;
}

import { SECOND_MS } from '@/lib/model/time-range';
import type { BrokerView, RuleContext } from './rule';

/** A replica on a broker that Kafka does not list is on a broker that is away. */
export const isAway = ({ cluster }: RuleContext, id: number): boolean =>
  !cluster.brokers.some((broker) => broker.id === id && broker.awaySince === null);

const isRecent = (time: number | null, { at, thresholds }: RuleContext) =>
  time !== null && at - time < thresholds.brokerAwaySeconds * SECOND_MS;

/** A broker that dies loses its exporter at once, and its place in the cluster only later. */
const hasJustGoneSilent = ({ silent, readAt }: BrokerView, context: RuleContext) =>
  silent && isRecent(readAt, context);

/** As far as its exporter tells. A broker drops its replica gauges as it begins to stop. */
export const mayBeRestarting = (broker: BrokerView, context: RuleContext): boolean =>
  hasJustGoneSilent(broker, context) ||
  isRecent(broker.backAt, context) ||
  (!broker.silent && broker.recent.at(-1)?.signals.underReplicatedPartitions === null);

/** Stopping, away, or catching up after its return, for no longer than a restart takes. */
export function isBrieflyAbsent(context: RuleContext, id: number): boolean {
  const briefMs = context.thresholds.brokerAwaySeconds * SECOND_MS;
  const awaySince = context.cluster.brokers.find((broker) => broker.id === id)?.awaySince ?? null;
  if (awaySince !== null) return isRecent(awaySince, context);
  const view = context.brokers.find((broker) => broker.id === id);
  if (view && hasJustGoneSilent(view, context)) return true;

  const lastExit = context.recentIsrEvents.findLast(
    ({ kind, reason, brokers }) =>
      kind === 'shrink' && reason !== 'reassignment' && brokers.includes(id),
  );
  const sinceExitMs = context.at - (lastExit?.at ?? -Infinity);
  // A broker that stops cleanly leaves its ISRs a while before Kafka stops listing it.
  if (lastExit?.reason === 'broker-away' && sinceExitMs < briefMs) return true;

  // A replica that has dropped out since the start is falling behind, not catching up.
  return (view?.secondsUp ?? Infinity) * SECOND_MS < Math.min(briefMs, sinceExitMs);
}

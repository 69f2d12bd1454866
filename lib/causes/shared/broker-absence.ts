import { SECOND_MS } from '@/lib/model/time-range';
import type { BrokerView, Poll } from '../cause';

/** A replica on a broker that Kafka does not list is on a broker that is away. */
export const isAway = ({ cluster }: Poll, id: number): boolean =>
  !cluster.brokers.some((broker) => broker.id === id && broker.awaySince === null);

export const isRecent = (time: number | null, { at, thresholds }: Poll): boolean =>
  time !== null && at - time < thresholds.brokerAwaySeconds * SECOND_MS;

/** A broker that dies loses its exporter at once, and its place in the cluster only later. */
const hasJustGoneSilent = ({ silent, readAt }: BrokerView, poll: Poll) =>
  silent && isRecent(readAt, poll);

/** As far as its exporter tells. A broker drops its replica gauges as it begins to stop. */
export const mayBeRestarting = (broker: BrokerView, poll: Poll): boolean =>
  hasJustGoneSilent(broker, poll) ||
  isRecent(broker.backAt, poll) ||
  (!broker.silent && broker.recent.at(-1)?.signals.underReplicatedPartitions === null);

/** Stopping, away, or catching up after its return, for no longer than a restart takes. */
export function isBrieflyAbsent(poll: Poll, id: number): boolean {
  const briefMs = poll.thresholds.brokerAwaySeconds * SECOND_MS;
  const awaySince = poll.cluster.brokers.find((broker) => broker.id === id)?.awaySince ?? null;
  if (awaySince !== null) return isRecent(awaySince, poll);
  const view = poll.brokers.find((broker) => broker.id === id);
  if (view && hasJustGoneSilent(view, poll)) return true;

  const lastExit = poll.recentIsrEvents.findLast(
    ({ kind, reason, brokers }) =>
      kind === 'shrink' && reason !== 'reassignment' && brokers.includes(id),
  );
  const sinceExitMs = poll.at - (lastExit?.at ?? -Infinity);
  // A broker that stops cleanly leaves its ISRs a while before Kafka stops listing it.
  if (lastExit?.reason === 'broker-away' && sinceExitMs < briefMs) return true;

  // A replica that has dropped out since the start is falling behind, not catching up.
  return (view?.secondsUp ?? Infinity) * SECOND_MS < Math.min(briefMs, sinceExitMs);
}

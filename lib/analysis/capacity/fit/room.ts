import { countBy, maxBy, sum, sumBy, uniq } from 'es-toolkit';
import { isInternalTopic, isOffline, leadersOf } from '@/lib/model/admin-snapshot';
import type { TimeRange } from '@/lib/model/time-range';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { measured } from '../../statistics';
import { clientBytes, UNREAD, usageOf, type Reading } from '../broker-history';
import type { Moment } from '../failover/busiest-moment';
import { createLoadShift, MOVING_RESOURCES } from '../failover/load-shift';
import type { MovingResource, Placement } from '../failover/load-shift';
import type { PeakTraffic } from '../failover/partition-loads';
import type { ResourceLimits } from '../resources';

/** In bytes a second, over all brokers. */
export interface Traffic {
  bytesIn: number;
  bytesOut: number;
}

type Uses = Record<MovingResource, number | null>;

/** The brokers that serve the peak's load, with one lost or none. */
export interface Lineup {
  lost: number | null;
  brokers: number;
  /** For each resource that was measured: the broker that uses most, and what all use together. */
  busiest: { resource: MovingResource; broker: number; use: number; total: number }[];
  lacksHandlers: boolean;
}

export interface MeasuredRoom {
  peak: Traffic & { range: TimeRange };
  /** How much history the peak was looked for in. */
  measuredMs: number;
  /** How many brokers store each byte that a client writes. */
  copies: number;
  limits: ResourceLimits;
  whole: Lineup;
  /** One for the loss of each broker, or why those cannot be worked out. */
  losses: Lineup[] | { unknown: Words };
  /** Some partition has no second replica in sync. */
  hasLoneReplicas: boolean;
}

/** What the brokers carry at their peak, to hold further traffic against. It names only brokers. */
export type Room = MeasuredRoom | { unknown: Words };

interface RoomFacts {
  peak: Moment | null;
  measuredMs: number;
  traffic: PeakTraffic | null;
  placement: Placement;
  /** The brokers that Kafka lists, measured or not. */
  listed: number[];
  limits: ResourceLimits;
}

const usesOf = (read: Reading) =>
  Object.fromEntries(MOVING_RESOURCES.map((each) => [each, usageOf(each, read)])) as Uses;

function lineupOf(lost: number | null, brokers: { id: number; uses: Uses }[]): Lineup {
  const busiest = MOVING_RESOURCES.flatMap((resource) => {
    const known = brokers.flatMap(({ id: broker, uses: { [resource]: use } }) =>
      use === null ? [] : { broker, use },
    );
    const most = maxBy(known, ({ use }) => use);
    return most ? { resource, ...most, total: sumBy(known, ({ use }) => use) } : [];
  });
  const lacksHandlers = brokers.some(({ uses }) => uses.handlers === null);
  return { lost, brokers: brokers.length, busiest, lacksHandlers };
}

function copiesOf({ latest }: Placement, readings: Reading[]): number {
  const own = latest.filter(({ topic }) => !isInternalTopic(topic));
  const counts = Object.entries(countBy(own, ({ replicas }) => replicas.length));
  const commonest = maxBy(counts, ([, partitions]) => partitions);
  if (commonest) return Number(commonest[0]);
  const written = sum(measured(readings.map((read) => read('bytesInPerSec'))));
  const stored = sum(measured(readings.map((read) => usageOf('bytes-in', read))));
  return written > 0 ? Math.max(1, Math.round(stored / written)) : 1;
}

export function roomOf(facts: RoomFacts): Room {
  const { peak, measuredMs, traffic, placement, listed, limits } = facts;
  if (!peak || !traffic) return { unknown: 'no peak was found at which every broker was measured' };
  const readingOf = (id: number) => peak.brokers.get(id) ?? UNREAD;
  const serving = placement.atPeak.length > 0 ? leadersOf(placement.atPeak) : listed;
  const unseen = serving.filter((id) => clientBytes(readingOf(id)) === null);
  if (unseen.length > 0)
    return { unknown: say`the traffic of ${named.brokers(unseen)} was not measured` };

  const readings = [...peak.brokers.values()];
  const online = placement.latest.filter((state) => !isOffline(state));
  const members = uniq(online.flatMap(({ isr }) => isr)).sort((a, b) => a - b);
  const common = {
    peak: {
      range: peak.range,
      bytesIn: sumBy(readings, (read) => read('bytesInPerSec') ?? 0),
      bytesOut: sumBy(readings, (read) => read('bytesOutPerSec') ?? 0),
    },
    measuredMs,
    copies: copiesOf(placement, readings),
    limits,
    hasLoneReplicas: online.some(({ isr }) => isr.length < 2),
  };
  const isPlaced =
    members.length > 0 &&
    placement.atPeak.length > 0 &&
    !placement.atPeak.some(({ possibleLeaders }) => possibleLeaders);
  if (!isPlaced) {
    const brokers = [...peak.brokers]
      .filter(([, read]) => clientBytes(read) !== null)
      .map(([id, read]) => ({ id, uses: usesOf(read) }));
    const unknown = 'the leaders and replicas of the partitions at the peak are not known';
    return { ...common, whole: lineupOf(null, brokers), losses: { unknown } };
  }
  const shift = createLoadShift(placement, traffic);
  // A broker that holds no replica yet still takes its part of new traffic.
  const all = uniq([...members, ...listed]);
  const without = (lost: number | null): Lineup => {
    const loadOf = shift(lost === null ? [] : [lost]);
    return lineupOf(
      lost,
      all.flatMap((id) => (id === lost ? [] : { id, uses: loadOf(id) })),
    );
  };
  return { ...common, whole: without(null), losses: all.map(without) };
}

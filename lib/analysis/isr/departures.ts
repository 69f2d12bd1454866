import { sumBy } from 'es-toolkit';
import { leadersOf } from '@/lib/model/admin-snapshot';
import type { Departures } from '@/lib/model/isr';
import { groupBy } from '../group-by';

interface BrokerDepartures {
  broker: number;
  departures: number;
  leaders: number[];
  lastAt: number;
}

interface CommonBroker {
  broker: number;
  role: 'follower' | 'leader';
  departures: number;
  of: number;
}

const MOST_OF_THEM = 2 / 3;

const totalOf = (some: Departures[]) => sumBy(some, ({ count }) => count);

/** Most departures first. */
export function departuresByBroker(all: Departures[]): BrokerDepartures[] {
  return [...groupBy(all, ({ broker }) => broker)]
    .map(([broker, own]) => ({
      broker,
      departures: totalOf(own),
      leaders: leadersOf(own),
      lastAt: Math.max(...own.map(({ lastAt }) => lastAt)),
    }))
    .sort((a, b) => b.departures - a.departures || a.broker - b.broker);
}

/**
 * The follower that most departures share or, where several followers drop out from under one
 * leader, that leader. Restarts count only when nothing else happened.
 */
export function brokerInCommon(all: Departures[]): CommonBroker | null {
  const lagging = all.filter(({ wasAway }) => !wasAway);
  const counted = lagging.length > 0 ? lagging : all;
  const of = totalOf(counted);
  const groups = {
    follower: groupBy(counted, ({ broker }) => broker),
    leader: groupBy(lagging, ({ leader }) => leader),
  };
  for (const role of ['follower', 'leader'] as const) {
    for (const [broker, shared] of groups[role]) {
      const departures = totalOf(shared);
      if (broker !== null && departures > of * MOST_OF_THEM)
        return { broker, role, departures, of };
    }
  }
  return null;
}

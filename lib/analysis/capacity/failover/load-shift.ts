import type { PartitionState } from '@/lib/model/admin-snapshot';
import { UNREAD, usageOf } from '../broker-history';
import { LEADER_WORK, partitionLoads } from './partition-loads';
import type { PartitionLoad, PeakTraffic } from './partition-loads';

export const MOVING_RESOURCES = [...LEADER_WORK, 'bytes-in', 'bytes-out'] as const;
export type MovingResource = (typeof MOVING_RESOURCES)[number];

/** A broker's load. `clientBytesIn` is the part of `bytes-in` that producers send. */
export type Load = Record<MovingResource | 'clientBytesIn', number | null>;
type Totals = Record<keyof Load, number>;

/** Kafka keeps a live leader, and otherwise elects the first live in-sync replica as assigned. */
export function leaderWithout(
  { leader, possibleLeaders, replicas, isr }: PartitionState,
  lost: readonly number[],
): number | null {
  if (!possibleLeaders && (leader === null || !lost.includes(leader))) return leader;
  return replicas.find((id) => isr.includes(id) && !lost.includes(id)) ?? null;
}

const noLoad = (): Totals => ({
  handlers: 0,
  'network-threads': 0,
  cpu: 0,
  'bytes-in': 0,
  'bytes-out': 0,
  clientBytesIn: 0,
});

/** It runs over every partition for the loss of each broker, so it names each field: that is four times as fast. */
function addUp(placed: PartitionLoad[], lost: readonly number[]) {
  const totals = new Map<number, Totals>();
  function of(id: number): Totals {
    let load = totals.get(id);
    if (!load) totals.set(id, (load = noLoad()));
    return load;
  }
  for (const { partition, bytesIn, bytesOut, work } of placed) {
    const leader = leaderWithout(partition, lost);
    if (leader === null) continue;
    const leading = of(leader);
    leading.clientBytesIn += bytesIn;
    leading['bytes-out'] += bytesOut;
    leading.handlers += work.handlers;
    leading['network-threads'] += work['network-threads'];
    leading.cpu += work.cpu;
    for (const id of partition.isr) {
      if (lost.includes(id)) continue;
      // A follower takes in the same bytes as it would as the leader.
      of(id)['bytes-in'] += bytesIn;
      if (id !== leader) leading['bytes-out'] += bytesIn;
    }
  }
  return totals;
}

export interface Placement {
  atPeak: PartitionState[];
  /** At the end of the week: what a failure would meet. */
  latest: PartitionState[];
  /** The peak was backfilled, and the admin API has no past, so `atPeak` is `latest`. */
  isAssumed?: boolean;
}

/** Gives each broker's load at the peak's traffic, with these brokers gone. */
export function createLoadShift({ atPeak, latest }: Placement, traffic: PeakTraffic) {
  const loads = partitionLoads(atPeak, traffic);
  const byTopic = new Map<string, PartitionLoad[]>();
  for (const load of loads) {
    const { topic, partition } = load.partition;
    const own = byTopic.get(topic) ?? [];
    own[partition] = load;
    byTopic.set(topic, own);
  }
  const placed: PartitionLoad[] = [];
  for (const partition of latest) {
    const load = byTopic.get(partition.topic)?.[partition.partition];
    if (load) placed.push({ ...load, partition });
  }
  const before = addUp(loads, []);

  return (lost: readonly number[]): ((broker: number) => Load) => {
    const after = addUp(placed, lost);
    return (broker) => {
      const read = traffic.brokers.get(broker) ?? UNREAD;
      // A broker that had not yet joined carried nothing.
      const unmeasured = before.has(broker) || read('bytesInPerSec') !== null ? null : 0;
      const shifted = (key: keyof Load) => {
        const value = key === 'clientBytesIn' ? read('bytesInPerSec') : usageOf(key, read);
        const change = (after.get(broker)?.[key] ?? 0) - (before.get(broker)?.[key] ?? 0);
        const base = value ?? unmeasured;
        return [key, base === null ? null : Math.max(0, base + change)] as const;
      };
      return Object.fromEntries(
        [...MOVING_RESOURCES, 'clientBytesIn' as const].map(shifted),
      ) as Load;
    };
  };
}

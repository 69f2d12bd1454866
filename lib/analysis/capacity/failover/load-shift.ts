import type { PartitionState } from '@/lib/model/admin-snapshot';
import { UNREAD, usageOf } from '../broker-history';
import { LEADER_WORK, partitionLoads } from './partition-loads';
import type { PartitionLoad, PeakTraffic } from './partition-loads';

export const MOVING_RESOURCES = [...LEADER_WORK, 'bytes-in', 'bytes-out'] as const;
export type MovingResource = (typeof MOVING_RESOURCES)[number];

/** A broker's load. `clientBytesIn` is the part of `bytes-in` that producers send. */
export type Load = Record<MovingResource | 'clientBytesIn', number | null>;

/** Kafka keeps a live leader, and otherwise elects the first live in-sync replica as assigned. */
export function leaderWithout(
  { leader, possibleLeaders, replicas, isr }: PartitionState,
  lost: readonly number[],
): number | null {
  if (!possibleLeaders && (leader === null || !lost.includes(leader))) return leader;
  return replicas.find((id) => isr.includes(id) && !lost.includes(id)) ?? null;
}

/** Where each figure lies among a broker's totals. The first five lie alike in a partition's. */
const AT = {
  handlers: 0,
  'network-threads': 1,
  cpu: 2,
  clientBytesIn: 3,
  'bytes-out': 4,
  'bytes-in': 5,
};
const [LED_FIGURES, FIGURES] = [5, 6];

/**
 * Adds up each broker's partitions, with some brokers gone. That is done for the loss of every
 * broker, so the partitions are first laid out flat, which is several times as fast.
 */
function createTotals(loads: PartitionLoad[]) {
  const offsets = new Map<number, number>();
  function offsetOf(id: number): number {
    if (!offsets.has(id)) offsets.set(id, offsets.size * FIGURES);
    return offsets.get(id) as number;
  }
  const partitions: PartitionState[] = [];
  const figures: number[] = [];
  /** For each partition: its leader, the size of its ISR, and its members. */
  const holders: number[] = [];
  for (const { partition, bytesIn, bytesOut, work } of loads) {
    const leader = leaderWithout(partition, []);
    if (leader === null) continue;
    partitions.push(partition);
    figures.push(work.handlers, work['network-threads'], work.cpu, bytesIn, bytesOut);
    holders.push(offsetOf(leader), partition.isr.length);
    for (const id of partition.isr) holders.push(offsetOf(id));
  }

  return (lost: readonly number[]) => {
    const totals = new Float64Array(offsets.size * FIGURES);
    const add = (at: number, value: number) => (totals[at] = (totals[at] as number) + value);
    const isLost = new Uint8Array(totals.length);
    for (const [id, offset] of offsets) isLost[offset] = Number(lost.includes(id));

    for (let index = 0, next = 0; index < partitions.length; index++) {
      let leader = holders[next] as number;
      const isr = next + 2;
      next = isr + (holders[next + 1] as number);
      if (isLost[leader]) {
        const heir = leaderWithout(partitions[index] as PartitionState, lost);
        if (heir === null) continue;
        leader = offsetOf(heir);
      }
      const own = index * LED_FIGURES;
      for (let at = 0; at < LED_FIGURES; at++) add(leader + at, figures[own + at] as number);
      const bytesIn = figures[own + AT.clientBytesIn] as number;
      for (let member = isr; member < next; member++) {
        const broker = holders[member] as number;
        if (isLost[broker]) continue;
        // A follower takes in the same bytes as it would as the leader.
        add(broker + AT['bytes-in'], bytesIn);
        if (broker !== leader) add(leader + AT['bytes-out'], bytesIn);
      }
    }
    /** Undefined for a broker that holds none of the partitions. */
    return (broker: number, key: keyof Load) => totals[(offsets.get(broker) ?? NaN) + AT[key]];
  };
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
  const before = createTotals(loads)([]);
  const without = createTotals(placed);

  return (lost: readonly number[]): ((broker: number) => Load) => {
    const after = without(lost);
    return (broker) => {
      const read = traffic.brokers.get(broker) ?? UNREAD;
      // A broker that had not yet joined carried nothing.
      const wasThere = before(broker, 'cpu') !== undefined;
      const unmeasured = wasThere || read('bytesInPerSec') !== null ? null : 0;
      const shifted = (key: keyof Load) => {
        const value = key === 'clientBytesIn' ? read('bytesInPerSec') : usageOf(key, read);
        const change = (after(broker, key) ?? 0) - (before(broker, key) ?? 0);
        const base = value ?? unmeasured;
        return [key, base === null ? null : Math.max(0, base + change)] as const;
      };
      return Object.fromEntries(
        [...MOVING_RESOURCES, 'clientBytesIn' as const].map(shifted),
      ) as Load;
    };
  };
}

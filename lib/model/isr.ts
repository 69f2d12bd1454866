import type { TimeRange } from './time-range';

export interface PartitionFilter {
  topic?: string;
  /** Without a topic, that partition of every topic. */
  partition?: number;
  /** Only partitions with a replica on it. */
  broker?: number;
}

export interface PartitionCount {
  topic: string;
  partitions: number;
  /** Those of them that have one replica, and are online. */
  unreplicated: number;
}

/** Some of a broker's replicas, from `from` until just before `to`. Those that overlap add up. */
export interface ReplicaCount extends TimeRange {
  broker: number;
  held: number;
  /** Those of them that were out of the ISR. */
  out: number;
}

/** The times that one broker's replicas left an ISR under one leader. */
export interface Departures {
  broker: number;
  leader: number | null;
  /** The whole broker was away, so they are no sign of a struggling replica. */
  wasAway: boolean;
  count: number;
  firstAt: number;
  lastAt: number;
}

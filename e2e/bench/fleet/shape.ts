import type { PartitionState } from '@/lib/model/admin-snapshot';

export interface FleetShape {
  brokers: number;
  /** That many clusters of this shape, each with an admin API of its own. One by default. */
  clusters?: number;
  /** The path of a real scrape, which each broker serves in place of the generated page. */
  capture?: string;
  /** Nothing is produced or consumed. */
  quiet?: boolean;
  /** A third of each broker's client ids live for 50 s, and never return. */
  churning?: boolean;
  /** No client id is seen on two brokers. */
  ownClients?: boolean;
  /** Between these times, the last broker is out of every ISR that it does not lead. */
  lagging?: { from: number; to: number };
}

export const REFERENCE_BROKERS = 30;
export const INTERVAL_MS = 10_000;
/** Each has a produce and a request series. */
export const CLIENTS_PER_BROKER = 300;
export const TOPICS_PER_BROKER = 200;
export const PARTITIONS_PER_TOPIC = 100;
export const REPLICAS_PER_BROKER = 2000;
export const PRODUCE_QUOTA = 2 ** 20;
const REPLICATION_FACTOR = 3;

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const topicName = (index: number): string => `team-${index % 20}.events-${index}`;

export const topicCount = (brokers: number): number =>
  Math.round((brokers * REPLICAS_PER_BROKER) / REPLICATION_FACTOR / PARTITIONS_PER_TOPIC);

export const partitionsOf = (brokers: number): PartitionState[] =>
  times(topicCount(brokers) * PARTITIONS_PER_TOPIC, (index) => {
    const replicas = times(REPLICATION_FACTOR, (replica) => ((index + replica) % brokers) + 1);
    return {
      topic: topicName(Math.floor(index / PARTITIONS_PER_TOPIC)),
      partition: index % PARTITIONS_PER_TOPIC,
      leader: (index % brokers) + 1,
      leaderEpoch: 0,
      replicas,
      isr: replicas,
    };
  });

/** Long enough ago that no broker counts as warming up. */
export const STARTED_AT = Date.now() - 24 * 3600_000;

/** A counter that rises at about `perSec`, and never at quite the same pace. */
export function counted(perSec: number, phase: number): number {
  const seconds = (Date.now() - STARTED_AT) / 1000;
  return Math.floor(perSec * (seconds + 5 * Math.sin(seconds / 40 + phase)));
}

/** The first clients write more than the rest, each by a clear step, so that all readers rank them alike. */
export const clientWeight = (index: number): number => 1 + 8 * 0.9 ** index;

export const around = (value: number): number => value * (0.9 + 0.2 * Math.random());

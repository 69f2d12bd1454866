import { uniq } from 'es-toolkit';
import type { LogDetails } from './log-details';
import type { Outcome } from './outcome';
import type { Quorum } from './quorum';
import type { Quota } from './quota';

export interface BrokerAddress {
  id: number;
  host: string;
  port: number;
  rack: string | null;
}

export interface PartitionId {
  topic: string;
  partition: number;
}

export interface PartitionState extends PartitionId {
  /** Null without one, and where there are `possibleLeaders`: `isOffline` tells which. */
  leader: number | null;
  /** One of these leads it. Kafka does not say which, as they all lack Brakelight's listener. */
  possibleLeaders?: number[];
  leaderEpoch: number | null;
  replicas: number[];
  isr: number[];
  /** In stored states only: the replicas that a reassignment was still adding. */
  adding?: number[];
}

export const isOffline = (state: Pick<PartitionState, 'leader' | 'possibleLeaders'>): boolean =>
  state.leader === null && !state.possibleLeaders;

/**
 * Of a partition that is offline or under its min ISR. Both are empty on a cluster that does not
 * use eligible leader replicas (KIP-966).
 */
export interface EligibleLeaders extends PartitionId {
  /** Replicas that left the ISR while it was under its minimum, and so lack no committed record. */
  eligible: number[];
  /** Set while it is offline. Kafka elects this one when nobody is eligible, whatever it has lost. */
  lastLeader: number | null;
}

type Replicas = Pick<PartitionState, 'replicas' | 'isr' | 'adding'>;

/** Those outside the ISR. A replica that is still being added has lost nothing. */
export const missingReplicas = ({ replicas, isr, adding }: Replicas): number[] =>
  replicas.filter((id) => !isr.includes(id) && !adding?.includes(id));

export const lacksAReplica = (partition: Replicas): boolean =>
  missingReplicas(partition).length > 0;

export const leadersOf = (partitions: readonly Pick<PartitionState, 'leader'>[]): number[] =>
  uniq(partitions.flatMap(({ leader }) => leader ?? [])).sort((a, b) => a - b);

export interface ClusterMetadata {
  clusterId: string | null;
  /** The broker whose cache answered; -1 if it was reached by an address that it does not advertise. */
  answeredBy: number;
  /** Live brokers only: Kafka leaves a fenced one out. */
  brokers: BrokerAddress[];
  /** Live brokers that Kafka leaves out as well, as they lack the listener that was asked. */
  withoutListener?: number[];
  partitions: PartitionState[];
  /** A lower bound, read off the API versions that the broker supports, such as "4.2+". */
  kafkaVersion: string | null;
}

export interface Reassignment extends PartitionId {
  adding: number[];
  removing: number[];
}

/** Effective values of the settings that Brakelight uses; never a sensitive one. */
export type Settings = Record<string, string | null>;

export const THROTTLE_SIDES = ['leader', 'follower'] as const;
export type ThrottleSide = (typeof THROTTLE_SIDES)[number];

export const throttleRateKey = (side: ThrottleSide): string => `${side}.replication.throttled.rate`;

/** In bytes a second, by where it is set. Kafka ignores one in server.properties. */
export interface ReplicationThrottle {
  side: ThrottleSide;
  own: number | null;
  clusterWide: number | null;
}

export interface PartitionOffsets extends PartitionId {
  /** The high watermark, in decimal because offsets have 64 bits. */
  endOffset: string;
  /** The first that has not been deleted. Absent where it was not read, as is the next. */
  startOffset?: string;
  /** The last stable offset. Under the end, it is where the oldest open transaction starts. */
  stableOffset?: string;
}

export interface Volume {
  /** The first by name of the broker's log directories that lie on it. */
  path: string;
  totalBytes: number;
  usableBytes: number;
  /** The names of those with a replica on it; absent where the broker has one log directory. */
  partitions?: string[];
}

export interface ReplicaSize extends PartitionId {
  sizeBytes: number;
}

export interface LogDirs {
  /** Over all volumes. Null before Kafka 3.3, and while a log directory is offline. */
  totalBytes: number | null;
  usableBytes: number | null;
  /** Those whose size is known. Absent in an older recording. */
  volumes?: Volume[];
  /** The directories that Kafka has taken offline. Absent where one could not be described at all. */
  failed?: string[];
  replicas: Iterable<ReplicaSize>;
}

export interface GroupMember {
  clientId: string;
  host: string;
  /** `servedBy` is set where a follower serves it, or may: one of those brokers does. */
  assignment: (PartitionId & { servedBy?: number[] })[];
  /** Its `client.rack`. Null if it has none, and absent where its client does not tell. */
  rack?: string | null;
}

export const GROUP_PROTOCOLS = ['classic', 'consumer', 'streams', 'share', 'other'] as const;

/** Who was in a group at one moment. */
export interface RollCall {
  monotonicMs: number;
  /** It rises with each change of members. Kafka does not tell that of a classic group. */
  epoch: number | null;
  members: { memberId: string; clientId: string; topics: string[] }[];
}

export interface ConsumerGroup {
  groupId: string;
  protocol: (typeof GROUP_PROTOCOLS)[number];
  state: string;
  members: GroupMember[];
  /** A share group has start offsets instead, and the `lag` that its broker tells. */
  committed: (PartitionId & { offset: string; lag?: number | null })[];
  /** Why Kafka lists it but it could not be read. Its members and offsets are then not known. */
  unread?: string;
  /** Each change seen since the round before, then this round's. Absent in an older recording. */
  rollCalls?: RollCall[];
}

export type GroupMembership = Omit<ConsumerGroup, 'committed' | 'rollCalls'>;

export interface PerBroker<T> {
  brokerId: number;
  outcome: Outcome<T>;
}

/** The costly calls, made in rounds up to a minute apart. */
export interface SlowAdminSnapshot {
  /** When the offsets were read, on a monotonic clock. */
  monotonicMs: number;
  brokerConfigs: PerBroker<Settings>[];
  /** Of the brokers whose settings hold a rate. */
  replicationThrottles?: PerBroker<ReplicationThrottle[]>[];
  topicConfigs: Outcome<{ topic: string; settings: Settings }[]>;
  /** By leader. */
  offsets: PerBroker<PartitionOffsets[]>[];
  logDirs: PerBroker<LogDirs>[];
  /** By coordinator. */
  groups: PerBroker<ConsumerGroup[]>[];
  withheld?: Withheld;
  /** Absent where no broker gave offsets, and in an older recording. */
  logDetails?: LogDetails;
}

/**
 * How many of each an authorizer kept out of answers that succeeded. Null where it may have and
 * they cannot be counted, so only 0 means that nothing is hidden.
 */
export interface Withheld {
  topics: number | null;
  topicConfigs: number;
  groups: number | null;
}

export interface AdminSnapshot {
  metadata: Outcome<ClusterMetadata>;
  quotas: Outcome<Quota[]>;
  reassignments: Outcome<Reassignment[]>;
  /** Absent where it was not asked for, as in an older recording. */
  eligibleLeaders?: Outcome<EligibleLeaders[]>;
  quorum?: Outcome<Quorum>;
}

export const partitionName = ({ topic, partition }: PartitionId): string => `${topic}-${partition}`;

export const isInternalTopic = (topic: string): boolean => topic.startsWith('__');

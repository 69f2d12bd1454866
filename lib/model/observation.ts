import type {
  BrokerAddress,
  ConsumerGroup,
  EligibleLeaders,
  LogDirs,
  PartitionId,
  PartitionState,
  PerBroker,
  Reassignment,
  ReplicationThrottle,
  Settings,
  Withheld,
} from './admin-snapshot';
import type { Failure, Outcome } from './outcome';
import type { Quorum } from './quorum';
import type { LogsRound } from './log-position';
import type { Quota, QuotaChange } from './quota';
import type { GroupLag, IsrEvent, NodeSample, PartitionRates, TopicGrowth } from './samples';

/** Null where the admin API answered. */
export type AdminGap = Failure | 'unconfigured' | null;

export interface KnownBroker extends BrokerAddress {
  /** When Kafka first failed to list it. A broker that is away and holds no replica is forgotten. */
  awaySince: number | null;
  /** It lacks Brakelight's listener, or did when last seen, so only its place in an ISR shows that it runs. */
  lacksListener?: true;
}

/** The last that was learnt of each part; `Observation.gaps` says which parts are out of date. */
export interface ClusterState {
  kafkaClusterId: string | null;
  kafkaVersion: string | null;
  brokers: KnownBroker[];
  partitions: PartitionState[];
  reassignments: Reassignment[];
  /** Null until they have been read once. */
  quotas: Quota[] | null;
  brokerConfigs: Map<number, Settings>;
  topicConfigs: Map<string, Settings>;
  groups: ConsumerGroup[];
}

export interface FailedLogDirs {
  paths: string[];
  /** The replicas that lay in them. */
  lost: PartitionId[];
}

/** One poll as the causes see it. */
export interface Observation {
  at: number;
  intervalMs: number;
  /** Every known broker, answering or not, and each controller with an endpoint of its own. */
  nodes: NodeSample[];
  cluster: ClusterState;
  gaps: Record<
    'metadata' | 'quotas' | 'reassignments' | 'brokerConfigs' | 'topicConfigs',
    AdminGap
  >;
  /** Why Prometheus could not be read. */
  prometheusProblem?: string;
  /** What ACLs hid from the last round of the costly calls; absent before the first. */
  withheld?: Withheld;
  /** Of the partitions that are offline or under min ISR. Absent where they could not be read. */
  eligibleLeaders?: EligibleLeaders[];
  /** Absent where it was not asked for, or Kafka could not be reached. */
  quorum?: Outcome<Quorum>;
  /** Only on polls that bring a round of the costly calls. */
  logDirs?: PerBroker<LogDirs>[];
  /** These two are by broker, from the last round. */
  failedLogDirs?: Map<number, FailedLogDirs>;
  replicationThrottles?: Map<number, ReplicationThrottle[]>;
  isrEvents: IsrEvent[];
  quotaChanges: QuotaChange[];
  topicGrowth: TopicGrowth[];
  /** Null on polls without new offsets. Topics where nothing moved are left out. */
  partitionRates: PartitionRates[] | null;
  groupLag: GroupLag[] | null;
  logs: LogsRound | null;
  /** How many of the coordinators answered, on a poll that asked them. */
  groupsAnswered?: 'all' | 'some' | 'none';
}

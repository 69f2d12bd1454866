import type { Words } from '@/lib/model/words';
import type { PartitionId } from './admin-snapshot';
import type { BrokerSignals } from './broker-signals';
import type { LogPosition } from './log-position';
import type { Metric } from './mbeans';
import type { Failure } from './outcome';
import type { ClientSeries } from './quota';
import type { Dialect, NodeRole, PageMemory } from './scrape';

export interface ClientSample extends ClientSeries {
  /** In the quota's unit: bytes a second, percent of one thread, or mutations a second. */
  usage: number | null;
  /** The broker's mean delay while the client is being throttled; 0 otherwise, also while the figure only lingers. */
  throttleMs: number | null;
  /** Stands for many quiet clients, and `clientId` is their pattern. */
  grouped: boolean;
}

export interface TopicSample {
  topic: string;
  bytesInPerSec: number | null;
  bytesOutPerSec: number | null;
  messagesInPerSec: number | null;
  batchesPerSec: number | null;
}

export interface RequestErrorRate {
  request: string;
  error: string;
  perSec: number;
  /** Requests of this type a second, failed or not. */
  requestsPerSec: number | null;
}

/** One listener of a node, over all its network threads. */
export interface ListenerSample {
  listener: string;
  connections: number | null;
  openedPerSec: number | null;
  /** Kafka's own rate over the quota window. It includes what a limit per address closed at once. */
  attemptsPerSec: number | null;
  /** The share of time in which it could take no connection. A wait counts once it has ended. */
  blockedShare: number | null;
  /** The waits that ended since the last reading, which can have begun long before it. */
  blockedSeconds?: number | null;
  /** Mean delays by max.connection.creation.rate and by IP quotas. They linger for a minute. */
  rateDelayMs: number | null;
  ipDelayMs: number | null;
  failedLoginsPerSec: number | null;
  failedReauthenticationsPerSec: number | null;
}

/** A controller takes a lost broker's partitions away within this time. */
export const FENCED_WITHIN_MS = 20_000;

/** A broker that the others' counts show to be gone, where the admin API is not asked. */
export interface Absence {
  /** The first poll without its metrics. */
  since: number;
  /** The last poll with them, if there was one. */
  lastReadAt?: number;
  /** All that it led is accounted for, so it serves nobody. */
  sure: boolean;
  /** How many more partitions the others lead than before; null if that is not known. */
  takenOver: number | null;
  /** Those that nobody took over, where no controller counts offline partitions. */
  leaderless: number;
}

/** One node in one poll. */
export interface NodeSample {
  nodeId: number;
  role: NodeRole;
  /** Whether Kafka lists it as live; without the admin API, true if it answered, false if its absence is sure, and else null. */
  up: boolean | null;
  absence?: Absence;
  /** Set where that is not the time of the poll. */
  scrapedAt?: number;
  /** `pending` is a scrape still under way or a page read before, and `unconfigured` a broker without a metrics address. */
  status: 'read' | 'failed' | 'pending' | 'unconfigured';
  failure: Failure | null;
  dialect: Dialect | null;
  /** What this endpoint does not give, though the broker has it. */
  dropped: Metric[];
  /** Those of `dropped` that it gave before, and that went without a restart of the broker. */
  lost: Metric[];
  /** Per-client metrics without a series, where the page cannot show whether its rules drop them. */
  unproven?: Metric[];
  /** It shows clients, but nothing says that its rules take those of every shape. */
  mayLackClients?: true;
  /** The meters whose signals come from Kafka's `OneMinuteRate`, and so lag. */
  oneMinuteRates?: Metric[];
  /** Its page comes from a cache. While `pending`, its last reading stands until the cache is refreshed. */
  cached?: boolean;
  /** Set when it has changed. */
  pageMemory?: PageMemory;
  /** The time that this sample stands for: since the previous one, or one interval after a gap. */
  seconds: number;
  restarted: boolean;
  signals: BrokerSignals;
  clients: ClientSample[];
  topics: TopicSample[];
  /** New connections a second from each address that has an IP quota. */
  addresses: { ip: string; connectionsPerSec: number }[];
  /** Only while it is judged: these are not stored. */
  listeners?: ListenerSample[];
  /** Harmless codes are left out. */
  errors: RequestErrorRate[];
}

/** Arrays are indexed by partition. */
export interface PartitionRates {
  topic: string;
  seconds: number;
  recordsPerSec: (number | null)[];
}

/** Arrays are indexed by partition. */
export interface GroupLag {
  groupId: string;
  topic: string;
  lagRecords: (number | null)[];
  lagSeconds: (number | null)[];
  consumedPerSec: (number | null)[];
  /** The end of a partition that the group has committed to was not read, so there is no total. */
  partlyRead?: boolean;
  /** A member holds a partition that has records, and the group has no commit there. Not stored. */
  uncommitted?: true;
  /** Only where there is something to tell. Absent in what was stored before log starts were read. */
  positions?: (LogPosition | null)[];
}

export interface IsrEvent extends PartitionId {
  at: number;
  kind: 'shrink' | 'expand' | 'leader';
  /** Those that left or joined; for a change of leader, the new one. */
  brokers: number[];
  /** As of after the change. */
  isr: number[];
  leader: number | null;
  possibleLeaders?: number[];
  replicas: number[];
  /** Set where the change is no sign of a struggling replica. */
  reason: 'broker-away' | 'reassignment' | null;
}

export type MarkKind =
  | 'quota-changed'
  | 'config-changed'
  | 'leaders-moved'
  | 'broker-restarted'
  | 'broker-left'
  | 'broker-joined'
  | 'partitions-added'
  | 'reassignment'
  | 'dialect-changed'
  /** Not collected, but written by a person or a script. */
  | 'note';

/** Something that happened to the cluster, shown on timelines and on every chart. */
export interface Mark {
  at: number;
  kind: MarkKind;
  summary: Words;
  /** Of a reassignment: it began, and a later mark ends it. */
  began?: boolean;
  broker?: number;
  topic?: string;
}

export interface ConfigChange {
  at: number;
  resource: 'broker' | 'topic';
  name: string;
  key: string;
  before: string | null;
  after: string | null;
  initial: boolean;
}

export interface TopicGrowth {
  at: number;
  topic: string;
  before: number;
  after: number;
}

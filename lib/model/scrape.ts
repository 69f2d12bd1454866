import type { ClientShape } from './exporter-rules';
import type { Metric } from './mbeans';
import type { TagName } from './signal-row';
import type { Outcome } from './outcome';
import type { QuotaType } from './quota';

/** The style of a page's names, for people to read. No reading depends on it. */
export type Dialect =
  | 'brakelight'
  | 'confluent'
  | 'example-2_0_0'
  | 'example-kraft'
  | 'strimzi'
  | 'bitnami'
  | 'no-rules'
  | 'strimzi-reporter'
  | 'opentelemetry'
  | 'custom'
  | 'jolokia';

/** Values are as the client sent them: no JMX quoting, and the user is percent-decoded. */
export type Tags = Partial<Record<TagName, string>>;

export interface Reading {
  metric: Metric;
  tags: Tags;
  /** Null where the MBean exists and reads NaN, which for a throttle time means "not throttled". */
  value: number | null;
}

/** How a series was traced to its MBean, most trusted first. */
export type MappedBy = 'rule-file' | 'help' | 'name';

export interface Mapping {
  metric: Metric;
  /** The series' names, as the exporter spells them. */
  names: string[];
  by: MappedBy;
  /** It gives `oneMinuteRates`, which lag, in place of readings. */
  isOneMinuteRate?: true;
}

/** Why series that seem to hold a metric are not read. */
export interface Doubt {
  metric: Metric;
  names: string[];
  /**
   * `folded`: a client, topic or other tag is lost, or mangled into the name. `ambiguous`: the
   * series may hold something else. `implausible`: its values cannot be the metric's.
   */
  reason: 'folded' | 'ambiguous' | 'implausible';
}

export interface Scrape {
  dialect: Dialect;
  exporterVersion: string | null;
  /**
   * Metrics that this endpoint's rules are known to drop or mangle. For any other
   * metric, no reading means that the broker has no such MBean.
   */
  dropped: Metric[];
  /**
   * Per-client metrics with no reading, where the page cannot show whether no client has such a
   * sensor or the rules were cut. With a quota and traffic of that type, it is the rules.
   */
  unproven?: Metric[];
  /** The rule file has no rule for these kinds of client, though it has one for others. */
  unseenClients?: { quotaType: QuotaType; shape: ClientShape }[];
  /** It shows clients, but nothing says that its rules take those of every shape. */
  mayLackClients?: true;
  /** Those of `dropped` that earlier pages of the same process had. Set by the page checks. */
  lost?: Metric[];
  /** The endpoint repeats its pages, as a cache does. Set by the page checks. */
  cached?: boolean;
  readings: Reading[];
  /**
   * The `OneMinuteRate` of meters whose `Count` is not exported, as JMX gives it: events a second,
   * or a share for a meter of nanoseconds. Their metrics have no readings, and are not `dropped`.
   */
  oneMinuteRates?: Reading[];
  /** Jolokia needs none, and recordings may have none. */
  mappings?: Mapping[];
  /** For those of `dropped` that do have series. The others are not exported. */
  doubts?: Doubt[];
  /** Set if a rule file was given and cannot have made these series: why. It was then not used. */
  ruleFileMismatch?: string;
  /** Quiet clients' series left out to stay under the limit. */
  omittedClientSeries: number;
  bytes: number;
}

export type NodeRole = 'broker' | 'controller';

export interface NodeScrape {
  nodeId: number;
  role: NodeRole;
  /** Without credentials. */
  url: string;
  /** When the broker took its readings, on a monotonic clock. */
  monotonicMs: number;
  /** The same in epoch milliseconds, where another program scraped it at a time of its own. */
  scrapedAt?: number;
  durationMs: number;
  outcome: Outcome<Scrape>;
}

/** A page that is refreshed less often than this says too little about the present to be read. */
export const LONGEST_CACHE_MS = 150_000;

/** What a node's next page must have, unless the node has restarted. */
export interface SeriesMemory {
  startMs: number | null;
  lost: Metric[];
  /** When a series that is no client's last went. */
  lostAt: number | null;
  clients: {
    quotaType: QuotaType;
    /** When a client last used this kind of quota, rounded down. */
    usedAt: number;
    allGone: boolean;
    /** Clients whose series went while in use, and when. */
    missing: [key: string, at: number][];
  }[];
}

/** What the next collector needs of a node's pages, so that its start does not pass for the end of a gap. */
export interface PageMemory {
  nodeId: number;
  /** The fingerprint of a page that stands still. */
  frozen?: number[];
  series: SeriesMemory;
}

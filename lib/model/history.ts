import type { PartitionId } from './admin-snapshot';
import type { BrokerSignal, BrokerSignals } from './broker-signals';
import type { DiagnosisSettings } from './cluster-settings';
import type { Finding, Incident } from './finding';
import type { Failure } from './outcome';
import type { ClientSeries } from './quota';
import type { IsrEvent, Mark } from './samples';
import type { Dialect, NodeRole } from './scrape';
import type { TimeRange } from './time-range';

export interface ClusterRecord {
  id: number;
  name: string;
  demo: boolean;
  /** For the commands that are printed; null without the admin API. */
  bootstrap: string[] | null;
  diagnosis: DiagnosisSettings;
  kafkaClusterId: string | null;
  kafkaVersion: string | null;
  firstPollAt: number | null;
  lastPollAt: number | null;
  /** When offsets, and with them lag, were last read. */
  offsetsReadAt: number | null;
  intervalMs: number | null;
  /** Why collection has stopped, such as the name now pointing at another cluster. */
  halted: string | null;
  /** When it was found to have left the config; null while it is watched. */
  retiredAt: number | null;
}

/** Series on one time axis. A bucket in which nothing was measured is null, so that gaps show. */
export interface TimeSeries<Line> {
  /** The start of each bucket. */
  times: number[];
  stepMs: number;
  lines: Line[];
}

/** From the poll that first saw it to the one that saw it changed or gone; null while it holds. */
export type Held<State> = State & { since: number; until: number | null };

export type Values = (number | null)[];

export interface NodeLine {
  brokerId: number;
  /** The node is a KRaft controller, and no broker. */
  isController?: true;
}

/** Event counts are sums over the bucket; every other signal has its mean in `values`. */
export interface BrokerLine extends NodeLine {
  signal: BrokerSignal;
  values: Values;
  lowest: Values;
  highest: Values;
}

/** One volume of a broker, named by a log directory on it. */
export interface VolumeLine {
  brokerId: number;
  path: string;
  usedBytes: Values;
  peakUsedBytes: Values;
  totalBytes: Values;
}

export interface ClientLine extends ClientSeries, NodeLine {
  usage: Values;
  peakUsage: Values;
  peakThrottleMs: Values;
  throttledSeconds: Values;
}

export interface TopicLine {
  topic: string;
  brokerId: number;
  bytesInPerSec: Values;
  bytesOutPerSec: Values;
  messagesInPerSec: Values;
  batchesPerSec: Values;
}

export interface BrokerSummary {
  id: number;
  role: NodeRole;
  host: string | null;
  rack: string | null;
  /** These three are as of the last poll in the range. */
  up: boolean | null;
  dialect: Dialect | null;
  failure: Failure | null;
  /** Means over the range, and sums for event counts. */
  signals: BrokerSignals;
  lowest: BrokerSignals;
  highest: BrokerSignals;
}

export interface ClientOnBroker {
  brokerId: number;
  meanUsage: number | null;
  peakUsage: number | null;
  peakThrottleMs: number | null;
  throttledSeconds: number;
  measuredSeconds: number;
}

export interface ClientSummary extends ClientSeries {
  grouped: boolean;
  brokers: ClientOnBroker[];
}

/** A `ClientSummary` over all its brokers. */
export interface ClientSeriesTotal extends Omit<ClientSummary, 'brokers'> {
  measuredOn: number[];
  throttledOn: number[];
  /** On the broker that throttled it longest. */
  throttledSeconds: number;
  peakThrottleMs: number | null;
  /** On any one broker. */
  peakUsage: number | null;
  /** Over the time for which the client was seen, so that one which moved between brokers counts once. */
  meanUsage: number | null;
}

export interface TopicOnBroker {
  topic: string;
  brokerId: number;
  /** For how long the broker's topics were measured. */
  seconds: number;
  bytesInPerSec: number | null;
  bytesOutPerSec: number | null;
  messagesInPerSec: number | null;
  batchesPerSec: number | null;
}

/** Copied out of the samples, so that it outlives them. */
export interface IncidentCharts {
  range: TimeRange;
  brokers: TimeSeries<BrokerLine>;
  clients: TimeSeries<ClientLine>;
  isrEvents: IsrEvent[];
  marks: Mark[];
}

export interface IncidentRecord extends Incident {
  findings: Finding[];
  charts: IncidentCharts;
}

/** A group's highest lag on one topic. Its two peaks need not have coincided. */
export interface PeakLag {
  groupId: string;
  lagRecords: number | null;
  lagSeconds: number | null;
}

/** Over all partitions: records are summed, and seconds are those of the worst one. */
export interface GroupLagLine {
  groupId: string;
  topic: string;
  lagRecords: Values;
  lagSeconds: Values;
  consumedPerSec: Values;
}

export interface AddressSummary {
  ip: string;
  brokerId: number;
  peakConnectionsPerSec: number;
}

export interface BrokerPresence {
  /** Of a range, the time in which polls were made. */
  polledSeconds: number;
  /** Of that time, how long each broker was down or no part of the cluster. */
  awaySeconds: Map<number, number>;
}

export interface IsrEventCount extends PartitionId {
  shrinks: number;
  expands: number;
  leaderChanges: number;
}

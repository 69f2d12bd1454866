import type {
  ConsumerGroup,
  PartitionId,
  PartitionState,
  Settings,
} from '@/lib/model/admin-snapshot';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { Coverage, Finding, Incident } from '@/lib/model/finding';
import type * as History from '@/lib/model/history';
import type { KnownBroker } from '@/lib/model/observation';
import type { ClientSeries, Quota, QuotaChange, QuotaType } from '@/lib/model/quota';
import type { GroupLag, IsrEvent, Mark, PartitionRates } from '@/lib/model/samples';
import type { SetupReport } from '@/lib/model/setup-report';
import type { TimeRange } from '@/lib/model/time-range';

export interface Store {
  ready(): Promise<boolean>;
  clusters(): Promise<History.ClusterRecord[]>;
  cluster(name: string): Promise<History.ClusterRecord | null>;
  findings(c: number, range: TimeRange): Promise<Finding[]>;
  coverage(c: number, range: TimeRange): Promise<Coverage[]>;
  brokerSummaries(c: number, range: TimeRange): Promise<History.BrokerSummary[]>;
  brokerSeries(
    c: number,
    range: TimeRange,
    o: { signals: readonly BrokerSignal[]; brokers?: readonly number[]; points?: number },
  ): Promise<History.TimeSeries<History.BrokerLine>>;
  clientSummaries(
    c: number,
    range: TimeRange,
    filter?: { clientId?: string | null; user?: string | null; quotaType?: QuotaType },
  ): Promise<History.ClientSummary[]>;
  clientSeries(
    c: number,
    range: TimeRange,
    o: { series: readonly ClientSeries[]; points?: number },
  ): Promise<History.TimeSeries<History.ClientLine>>;
  clientIdentities(c: number): Promise<ClientSeries[]>;
  addressSummaries(c: number, range: TimeRange): Promise<History.AddressSummary[]>;
  topicSummaries(c: number, range: TimeRange, topic?: string): Promise<History.TopicOnBroker[]>;
  topicSeries(
    c: number,
    range: TimeRange,
    o: { topic: string; points?: number },
  ): Promise<History.TimeSeries<History.TopicLine>>;
  partitions(c: number, o?: { topic?: string }): Promise<PartitionState[]>;
  partitionStatesAt(
    c: number,
    at: number,
    partitions: readonly PartitionId[],
  ): Promise<PartitionState[]>;
  knownBrokers(c: number): Promise<KnownBroker[]>;
  isrEvents(
    c: number,
    range: TimeRange,
    o: { topic?: string; partition?: number; limit: number; after?: number },
  ): Promise<(IsrEvent & { id: number })[]>;
  isrEventCounts(
    c: number,
    range: TimeRange,
    o?: { topic?: string },
  ): Promise<History.IsrEventCount[]>;
  quotasAt(c: number, at: number): Promise<Quota[] | null>;
  quotaChanges(c: number, range: TimeRange): Promise<QuotaChange[]>;
  configs(c: number, resource: 'broker' | 'topic', name?: string): Promise<Map<string, Settings>>;
  marks(c: number, range: TimeRange): Promise<Mark[]>;
  incidents(c: number, range: TimeRange): Promise<Incident[]>;
  incident(c: number, id: string): Promise<History.IncidentRecord | null>;
  setup(c: number): Promise<SetupReport | null>;
  partitionRates(c: number, range: TimeRange, topic?: string): Promise<PartitionRates[]>;
  partitionSizes(c: number, topic: string): Promise<History.Values>;
  groups(c: number): Promise<Omit<ConsumerGroup, 'committed'>[]>;
  groupLag(
    c: number,
    range: TimeRange,
    o?: { topic?: string; groupId?: string },
  ): Promise<(GroupLag & { at: number })[]>;
  groupLagSeries(
    c: number,
    range: TimeRange,
    o: { groupId: string; topic: string; points?: number },
  ): Promise<History.TimeSeries<History.GroupLagLine>>;
}

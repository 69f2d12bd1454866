import { groupBy, uniq } from 'es-toolkit';
import { FIRST_RELEASE, predates } from '@/lib/jmx-exporter-client/kafka-releases';
import { MUTED_METRICS } from '@/lib/jmx-exporter-client/metrics';
import type { Metric } from '@/lib/model/mbeans';
import { describeOneMinuteRates } from '@/lib/model/one-minute-rates';
import type { FeatureReport } from '@/lib/model/setup-report';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { joined, say } from '@/lib/text/words';
import type { AnsweredScrape } from './evidence';
import type { RulesFor } from './rule-fixes';

interface MetricFeature {
  name: string;
  /** What it gives, to follow "Shows". */
  shows: string;
  metrics: Metric[];
  isExtra?: true;
}

const TRAFFIC: Metric[] = ['bytesIn', 'bytesOut', 'messagesIn', 'produceBatches'];

const FEATURES: MetricFeature[] = [
  {
    name: 'Thread saturation',
    shows: 'how idle the handler and network threads are',
    metrics: ['handlerIdleNanos', 'networkIdle'],
  },
  {
    name: 'Request times',
    shows: 'where requests wait, and so slow storage and slow replication',
    metrics: ['requestTimeCount', 'requestTimeP50', 'requestTimeP99'],
  },
  {
    name: 'Throughput and batching',
    shows: 'bytes, records and batches',
    metrics: TRAFFIC,
  },
  {
    name: 'ISR counters',
    shows: 'shrinks and expands, including those between two polls',
    metrics: ['isrShrinks', 'isrExpands'],
  },
  { name: 'Request errors', shows: 'failing requests', metrics: ['requests', 'requestErrors'] },
  { name: 'Garbage collection', shows: 'time lost to GC', metrics: ['gcMillis'] },
  {
    name: 'Mean request times',
    shows: 'request time split into its phases, poll by poll',
    metrics: ['requestTimeMean'],
    isExtra: true,
  },
  {
    name: 'Muted connections',
    shows: 'how many connections a quota holds at this moment',
    metrics: MUTED_METRICS,
    isExtra: true,
  },
  {
    name: 'IP quotas',
    shows: 'connection rates and delays under an IP quota',
    metrics: ['ipConnectionRate', 'ipThrottleTime'],
    isExtra: true,
  },
  {
    name: 'Limits on connections',
    shows: 'when a broker or a listener is full, or delays new connections',
    metrics: ['connectionCount', 'acceptorBlockedNanos'],
    isExtra: true,
  },
  {
    name: 'Connection attempts',
    shows: 'what max.connections.per.ip turns away and max.connection.creation.rate delays',
    metrics: ['listenerAcceptRate', 'acceptThrottleTime', 'connectionsOpened'],
    isExtra: true,
  },
  {
    name: 'Failed logins',
    shows: 'failed logins and TLS handshakes on each listener',
    metrics: ['failedLogins', 'failedReauthentications'],
    isExtra: true,
  },
  {
    name: 'Producer ids',
    shows: 'how many producers each broker keeps state for',
    metrics: ['producerIdCount'],
    isExtra: true,
  },
  {
    name: 'Failed disks at once',
    shows: 'a failed log directory in the next poll, and without the admin API',
    metrics: ['offlineLogDirs'],
    isExtra: true,
  },
  {
    name: 'Log compaction',
    shows: 'a log cleaner that has died or given up a partition',
    metrics: ['uncleanablePartitions', 'deadCleanerThreads'],
    isExtra: true,
  },
  {
    name: 'Replication throttles',
    shows: 'whether a throttle is what keeps a follower out of sync',
    metrics: ['leaderThrottledRate', 'followerThrottledRate'],
    isExtra: true,
  },
  {
    name: 'CPU and heap',
    shows: "the broker's CPU and heap use",
    metrics: ['cpuNanos', 'processors', 'heapUsedBytes', 'heapMaxBytes'],
    isExtra: true,
  },
];

export const NO_METRICS = "No broker's metrics were read.";

function whyLacking(brokers: AnsweredScrape[], metrics: Metric[]): Words {
  const isOwn = ({ metric }: { metric: Metric }) => metrics.includes(metric);
  const stateOf = ({ doubts, readings, oneMinuteRates }: AnsweredScrape) => {
    if (doubts?.some(isOwn)) return 'Exported in a form that cannot be read';
    return metrics.some((metric) => readings.has(metric)) || oneMinuteRates?.some(isOwn)
      ? 'Exported only in part'
      : 'Not exported';
  };
  const sentences = Object.entries(groupBy(brokers, stateOf)).map(
    ([state, alike]) => say`${state} by ${named.brokers(alike.map(({ nodeId }) => nodeId))}.`,
  );
  return joined(sentences, ' ');
}

function trafficByTopic(rulesFor: RulesFor): FeatureReport[] {
  const { topiclessOn, fixes } = rulesFor(TRAFFIC);
  if (topiclessOn.length === 0) return [];
  const detail = say`Would show which topics are busy. Only the total can be read from ${named.brokers(topiclessOn)}.`;
  return [{ name: 'Traffic by topic', status: 'optional', detail, fixes }];
}

function promptRates(brokers: AnsweredScrape[], rulesFor: RulesFor): FeatureReport[] {
  const metrics = uniq(
    brokers.flatMap(({ oneMinuteRates = [] }) => oneMinuteRates.map(({ metric }) => metric)),
  );
  if (metrics.length === 0) return [];
  const { laggingOn, fixes } = rulesFor(metrics);
  const detail = say`The exporter of ${named.brokers(laggingOn)} gives ${describeOneMinuteRates(metrics)}.`;
  return [{ name: 'Prompt rates', status: 'optional', detail, fixes }];
}

export function metricFeatures(
  brokers: AnsweredScrape[],
  rulesFor: RulesFor,
  kafkaVersion: string | null,
): FeatureReport[] {
  if (brokers.length === 0) {
    const required = FEATURES.filter(({ isExtra }) => !isExtra);
    return required.map(({ name }) => ({
      name,
      status: 'unchecked',
      detail: NO_METRICS,
      fixes: [],
    }));
  }
  const features = FEATURES.map(({ name, shows, metrics, isExtra }): FeatureReport => {
    const [tooNew] = metrics.filter((metric) => kafkaVersion && predates(kafkaVersion, metric));
    if (tooNew) {
      const detail = `Would show ${shows}. Kafka has that from ${FIRST_RELEASE[tooNew]}.`;
      return { name, status: 'optional', detail, fixes: [] };
    }
    const { brokerIds, partialOn, laggingOn, fixes } = rulesFor(metrics);
    const lacking = brokers.filter(({ nodeId }) => [...brokerIds, ...partialOn].includes(nodeId));
    if (lacking.length === 0) {
      const lag =
        laggingOn.length > 0 ? ' One-minute rates stand in for counters here, and they lag.' : '';
      return { name, status: 'works', detail: `Shows ${shows}.${lag}`, fixes: [] };
    }
    const detail = say`Would show ${shows}. ${whyLacking(lacking, metrics)}`;
    return { name, status: isExtra ? 'optional' : 'missing', detail, fixes };
  });
  return [...features, ...trafficByTopic(rulesFor), ...promptRates(brokers, rulesFor)];
}

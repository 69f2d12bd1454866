import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Dialect, Scrape } from '@/lib/model/scrape';
import { FIRST_RELEASE, predates } from '../kafka-releases';
import type { RuleIndex } from '../mapping/rule-index';
import {
  CHECKING_METRICS,
  CLIENT_METRICS,
  METRICS,
  MUTED_METRICS,
  partsOf,
  QUOTA_SENSORS,
} from '../metrics';
import type { PageReadings } from './page-readings';

/**
 * Beans that only some roles or workloads have. Each is taken to be absent, not dropped, if all of
 * these are exported, as a rule for them would take it too.
 */
export const WITNESSES: Partial<Record<Metric, Metric[]>> = {
  ipConnectionRate: ['listenerAcceptRate'],
  brokerHandlerIdleNanos: ['handlerIdleNanos', 'requestTimeCount'],
  controllerHandlerIdleNanos: ['handlerIdleNanos', 'requestTimeCount'],
  producerIdCount: ['partitionCount', 'leaderCount', 'underMinIsrPartitions'],
  offlinePartitions: ['partitionCount', 'requestQueueSize'],
  activeController: ['partitionCount', 'requestQueueSize'],
  requests: ['requestTimeCount'],
  requestErrors: ['requestTimeCount'],
  metadataLagMs: ['listenerAcceptRate'],
  metadataOffset: ['listenerAcceptRate'],
  leaderThrottledRate: ['listenerAcceptRate'],
  followerThrottledRate: ['listenerAcceptRate'],
  uncleanablePartitions: ['offlineLogDirs'],
  deadCleanerThreads: ['offlineLogDirs'],
  logFlushCount: ['offlineLogDirs', 'requestTimeCount'],
  logFlushMean: ['offlineLogDirs', 'requestTimeMean'],
  logFlushP99: ['offlineLogDirs', 'requestTimeP99'],
};
/** Where a broker has the one, it has the other. */
export const TWINS: Metric[][] = [
  ['offlinePartitions', 'activeController'],
  ['metadataLagMs', 'metadataOffset'],
  ['requests', 'requestErrors'],
  ['logFlushCount', 'logFlushMean', 'logFlushP99'],
];

const BROKER_TYPES =
  /^(BrokerTopicMetrics|Replica\w+|\w+Replication|DelayedOperationPurgatory|LogFlushStats|LogManager|LogCleaner\w*)$/;
const BROKER_METRICS = METRICS.filter((metric) => BROKER_TYPES.test(partsOf(metric).type));

/** Every broker of every release has these from its start. */
export const ALWAYS_THERE = METRICS.filter(
  (metric) =>
    !(metric in WITNESSES || metric in FIRST_RELEASE) &&
    ![...CLIENT_METRICS, ...CHECKING_METRICS].includes(metric) &&
    MBEANS[metric].objectName.startsWith('kafka.'),
);

const THROTTLED_REQUESTS: Partial<Record<Metric, string>> = {
  produceThrottleTime: 'Produce',
  fetchThrottleTime: 'FetchConsumer',
};

/** All that a page's values have to do with its blind spots. */
export interface Activity {
  /** Of the clients' usage and the counts of requests, those that are not all zero. */
  moving: Metric[];
  /** Requests that quotas have delayed. */
  delayed: (string | undefined)[];
}

const TELLING: Metric[] = ['requestTimeCount', ...QUOTA_SENSORS.map(({ usage }) => usage)];

export function activityOf({ columns }: PageReadings): Activity {
  const { tags = [], values = [] } = columns.get('requestTimeP99') ?? {};
  return {
    moving: TELLING.filter((metric) => columns.get(metric)?.values.some(Boolean)),
    delayed: tags
      .filter(({ phase }, index) => phase === 'Throttle' && values[index])
      .map(({ request }) => request),
  };
}

export interface Known {
  /** The rule file, if the page fits it. */
  rules: RuleIndex | undefined;
  /** The page has a series that only our own quota rule gives. */
  hasOurQuotaRule: boolean;
  /** Nothing stands between it and the exporter that could have dropped series. */
  isWhole: boolean;
  dialect: Dialect;
}

export type BlindSpots = Required<Pick<Scrape, 'dropped' | 'unproven'>> &
  Pick<Scrape, 'mayLackClients'>;

type Spot = 'dropped' | 'unproven' | 'absent';

/** Explains each metric that has no reading: the broker has no such MBean, or it may have one that we cannot see. */
export function blindSpotsOf(
  { doubts, used }: PageReadings,
  { moving, delayed }: Activity,
  { rules, hasOurQuotaRule, isWhole, dialect }: Known,
): BlindSpots {
  const has = (metric: Metric) => used.has(metric);
  const doubted = new Set(doubts.map(({ metric }) => metric));
  const isExported = (metric: Metric) => has(metric) || doubted.has(metric);
  const isOurs = (metric: Metric) => used.get(metric)?.[0]?.family.isOurs;
  const isController = has('activeController') && !BROKER_METRICS.some(has);
  const releases = [...used.keys()].flatMap((metric) => FIRST_RELEASE[metric] ?? []);
  /** Only an MBean of the same or a later release shows that the broker is new enough for this one. */
  const mayBeTooOldFor = (metric: Metric) =>
    metric in FIRST_RELEASE && releases.every((release) => predates(release, metric));
  // Our file, and the rules that we print for another, cover all that was missing.
  const hasOurRules = METRICS.some(
    (metric) =>
      isOurs(metric) && !CLIENT_METRICS.includes(metric) && !MUTED_METRICS.includes(metric),
  );
  const exportsAll = ALWAYS_THERE.every(has);
  const mayHaveServed = doubted.has('requestTimeCount') || moving.includes('requestTimeCount');

  const muted = MUTED_METRICS.filter(has).length;
  // A rule that takes a listener's sensors and the queues of all quotas takes a client's too, if only into its name.
  const takesAllSensors =
    muted === MUTED_METRICS.length && (exportsAll || isExported('listenerAcceptRate'));
  const showsAnyClient = hasOurQuotaRule || MUTED_METRICS.some(isOurs) || takesAllSensors;

  function ofClientMetric(metric: Metric): Spot {
    const sensors = QUOTA_SENSORS.find((pair) => pair.usage === metric || pair.throttle === metric);
    if (sensors && metric === sensors.usage && has(sensors.throttle)) return 'dropped';
    // An idle client's throttle sensor expires first; an active client always has both.
    const usage = sensors && has(sensors.usage) ? sensors.usage : null;
    if (usage && moving.includes(usage)) return 'dropped';
    // The rule that folds one kind of client takes the others too.
    if (doubts.some((each) => each.reason === 'folded' && CLIENT_METRICS.includes(each.metric)))
      return 'dropped';
    if (muted > 0 && muted < MUTED_METRICS.length) return 'dropped';
    if (rules?.namesOf.has(metric) && rules.unseenClients(metric).length > 0) return 'unproven';
    if (showsAnyClient) return 'absent';
    const request = sensors && THROTTLED_REQUESTS[sensors.throttle];
    if (request && !has('requestThrottleTime') && delayed.includes(request)) return 'dropped';
    // OpenTelemetry's own definitions have no clients.
    if (dialect === 'opentelemetry') return 'dropped';
    return rules && (isWhole || CLIENT_METRICS.some(has)) ? 'absent' : 'unproven';
  }

  function ofOtherMetric(metric: Metric): Spot {
    if (isController && BROKER_METRICS.includes(metric)) return 'absent';
    if (TWINS.find((twins) => twins.includes(metric))?.some(has)) return 'dropped';
    const takesAll = hasOurRules || exportsAll || rules !== undefined;
    if (takesAll && mayBeTooOldFor(metric)) return 'absent';
    const witnesses = WITNESSES[metric];
    if (!witnesses || (MBEANS[metric].tags.includes('request') && mayHaveServed)) return 'dropped';
    const isWitnessed = dialect !== 'opentelemetry' && witnesses.every(isExported);
    return takesAll || isWitnessed ? 'absent' : 'dropped';
  }

  function spotOf(metric: Metric): Spot {
    if (doubted.has(metric)) return 'dropped';
    const isOutOfRules = rules !== undefined && !rules.namesOf.has(metric);
    if (CLIENT_METRICS.includes(metric)) {
      const wouldBeFolded = takesAllSensors && rules?.foldedInNames.has(metric);
      return isOutOfRules && !wouldBeFolded ? 'dropped' : ofClientMetric(metric);
    }
    return isOutOfRules && !(isController && BROKER_METRICS.includes(metric))
      ? 'dropped'
      : ofOtherMetric(metric);
  }

  const spots: Record<Spot, Metric[]> = { dropped: [], unproven: [], absent: [] };
  for (const metric of METRICS) {
    if (!has(metric) && !CHECKING_METRICS.includes(metric)) spots[spotOf(metric)].push(metric);
  }
  const mayLackClients = !rules && !showsAnyClient && CLIENT_METRICS.some(has);
  return {
    dropped: spots.dropped,
    unproven: spots.unproven,
    ...(mayLackClients && { mayLackClients }),
  };
}

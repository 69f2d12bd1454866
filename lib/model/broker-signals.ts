import { REQUEST_PHASES, REQUEST_TYPES, type RequestPhase, type RequestType } from './mbeans';

const PLAIN_SIGNALS = [
  'handlerIdle',
  'networkIdle',
  'busiestListenerIdle',
  'requestQueueSize',
  'bytesInPerSec',
  'bytesOutPerSec',
  'replicationBytesInPerSec',
  'replicationBytesOutPerSec',
  'messagesInPerSec',
  'requestsPerSec',
  'errorsPerSec',
  'mutedConnections',
  'ipThrottleMs',
  'producePurgatorySize',
  'produceDelayed',
  'replicaMinFetchRate',
  'isrShrinks',
  'isrExpands',
  'underReplicatedPartitions',
  'underMinIsrPartitions',
  'offlinePartitions',
  'partitionCount',
  'leaderCount',
  'producerIdCount',
  'logFlushesPerSec',
  'logFlushMeanMs',
  'logFlushP99Ms',
  'gcTimeShare',
  'heapUsedShare',
  'cpuCores',
  'cpuShare',
  'uptimeSeconds',
  'diskUsedBytes',
  'diskTotalBytes',
  'scrapeMs',
] as const;

/** These count events since the previous sample, so they are summed over time, not averaged. */
export const EVENT_COUNT_SIGNALS = ['isrShrinks', 'isrExpands'] as const;

export const TIME_STATISTICS = ['Mean', 'P50', 'P99'] as const;
export type TimeStatistic = (typeof TIME_STATISTICS)[number];

type RequestRateSignal = `${Uncapitalize<RequestType>}RequestsPerSec`;
type RequestTimeSignal = `${Uncapitalize<RequestType>}${RequestPhase}${TimeStatistic}Ms`;
export type BrokerSignal = (typeof PLAIN_SIGNALS)[number] | RequestRateSignal | RequestTimeSignal;

const prefix = (request: RequestType) =>
  (request.charAt(0).toLowerCase() + request.slice(1)) as Uncapitalize<RequestType>;

export const requestRateSignal = (request: RequestType): RequestRateSignal =>
  `${prefix(request)}RequestsPerSec`;

/**
 * A mean covers just the time since the previous sample. A percentile is the broker's own, over
 * roughly five minutes. Both are null when no such request completed, as percentiles then freeze.
 */
export const requestTimeSignal = (
  request: RequestType,
  phase: RequestPhase,
  statistic: TimeStatistic,
): RequestTimeSignal => `${prefix(request)}${phase}${statistic}Ms`;

export const BROKER_SIGNALS: readonly BrokerSignal[] = [
  ...PLAIN_SIGNALS,
  ...REQUEST_TYPES.flatMap((request) => [
    requestRateSignal(request),
    ...REQUEST_PHASES.flatMap((phase) =>
      TIME_STATISTICS.map((statistic) => requestTimeSignal(request, phase, statistic)),
    ),
  ]),
];

/** Null means not measured. Idle figures and shares lie between 0 and 1. */
export type BrokerSignals = Record<BrokerSignal, number | null>;

export const unmeasuredSignals = (): BrokerSignals =>
  Object.fromEntries(BROKER_SIGNALS.map((signal) => [signal, null])) as BrokerSignals;

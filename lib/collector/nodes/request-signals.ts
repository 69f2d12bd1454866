import { sumBy } from 'es-toolkit';
import {
  BROKER_ROWS,
  requestRateSignal,
  requestTimeSignal,
  type BrokerSignals,
} from '@/lib/model/broker-signals';
import type { Metric } from '@/lib/model/mbeans';
import { REQUEST_PHASES, REQUEST_TYPES, type RequestType } from '@/lib/model/requests';
import { ifValid, total } from '@/lib/model/signal-row';
import type { Change } from './counters';
import { pairKey } from './totals';

/** Kafka counts these under their plain request type as well. */
const COUNTED_TWICE = ['FetchConsumer', 'FetchFollower', 'AddPartitionsToTxnVerification'];

const TRAFFIC: Record<RequestType, Metric> = {
  Produce: 'bytesIn',
  FetchConsumer: 'bytesOut',
  FetchFollower: 'replicationBytesOut',
};
/** How far back Kafka's percentiles reach, roughly. */
const PERCENTILE_SECONDS = 300;

const HISTOGRAMS = REQUEST_TYPES.map((request) => ({
  request,
  rate: requestRateSignal(request),
  totalKey: pairKey(request, 'Total'),
  phases: REQUEST_PHASES.map((phase) => ({
    key: pairKey(request, phase),
    mean: requestTimeSignal(request, phase, 'Mean'),
    p50: requestTimeSignal(request, phase, 'P50'),
    p99: requestTimeSignal(request, phase, 'P99'),
  })),
}));

/** Kafka makes each of these meters when it first has something to count. */
function rateSinceBirth(change: Change, metric: 'requests' | 'requestErrors', key: string) {
  if (!change.before?.of(metric).size || !change.now.of(metric).size) return null;
  const isUnborn = !change.now.of(metric).has(key) && !change.before.of(metric).has(key);
  return isUnborn ? 0 : change.perSec(change.growthFromBirth(metric, key));
}

/** Sets request rates and times. Percentiles freeze while no request completes, and are left null. */
export function createRequestSignals() {
  const lastMoves = new Map<RequestType, { sum: number; secondsAgo: number }>();

  /** For a page that counts no such requests: their traffic shows them, or else percentiles that move. */
  function seemsServed(request: RequestType, change: Change, sum: number): boolean {
    const last = lastMoves.get(request);
    const hasMoved = last !== undefined && last.sum !== sum;
    const secondsAgo = hasMoved ? 0 : (last?.secondsAgo ?? Infinity) + change.seconds;
    lastMoves.set(request, { sum, secondsAgo });
    const traffic = change.rate(TRAFFIC[request]);
    return traffic === null ? secondsAgo <= PERCENTILE_SECONDS : traffic > 0;
  }

  return (signals: BrokerSignals, change: Change): void => {
    const p50s = change.now.of('requestTimeP50');
    const p99s = change.now.of('requestTimeP99');
    for (const { request, rate, totalKey, phases } of HISTOGRAMS) {
      const completed =
        change.growth('requestTimeCount', totalKey) ?? change.growthFromBirth('requests', request);
      signals[rate] = ifValid(BROKER_ROWS[rate], change.perSec(completed));
      const isCounted =
        change.now.of('requestTimeCount').has(totalKey) || change.now.of('requests').has(request);
      const isServed = isCounted
        ? signals[rate]
        : seemsServed(
            request,
            change,
            sumBy(phases, ({ key }) => (p50s.get(key) || 0) + (p99s.get(key) || 0)),
          );
      if (!isServed) continue;
      for (const { key, mean, p50, p99 } of phases) {
        signals[mean] = change.intervalMean('requestTimeCount', 'requestTimeMean', key);
        signals[p50] = p50s.get(key) ?? null;
        signals[p99] = p99s.get(key) ?? null;
      }
    }
    setRequestRates(signals, change);
  };
}

function setRequestRates(signals: BrokerSignals, change: Change): void {
  const counts = change.now
    .of('requests')
    .keys.filter((request) => !COUNTED_TWICE.includes(request))
    .map((request) => change.growthFromBirth('requests', request));
  signals.requestsPerSec = change.perSec(total(counts));
  signals.metadataRequestsPerSec = rateSinceBirth(change, 'requests', 'Metadata');
  signals.offsetCommitsPerSec = rateSinceBirth(change, 'requests', 'OffsetCommit');
  const unknownTopic = pairKey('Metadata', 'UNKNOWN_TOPIC_OR_PARTITION');
  signals.unknownTopicsPerSec = rateSinceBirth(change, 'requestErrors', unknownTopic);
  signals.newProducersPerSec = change.perSec(change.growthFromBirth('requests', 'InitProducerId'));
}

import { MBEANS, type Metric } from '@/lib/model/mbeans';
import { ifPossible, type Readings } from '@/lib/model/readings';
import type { ListenerSample } from '@/lib/model/samples';
import type { Tags } from '@/lib/model/scrape';
import { asShare, ifValid, ratio, type Measured } from '@/lib/model/signal-row';
import type { Change } from './counters';
import { keyOfSeries } from './totals';

const BY_LISTENER = (Object.keys(MBEANS) as Metric[]).filter((metric) =>
  MBEANS[metric].tags.includes('listener'),
);

const [COUNT, PER_SEC, MS] = [{ unit: 'count' }, { unit: 'perSec' }, { unit: 'ms' }] as const;

/** Over a listener's threads: a counter's rate, or a gauge. Null if it has none, or one is not measured. */
function sumOf(metric: Metric, listener: string, change: Change, readings: Readings, forNaN = NaN) {
  const { tags, values } = readings.column(metric);
  const isGauge = MBEANS[metric].kind === 'gauge';
  let sum: Measured = null;
  for (let index = 0; index < tags.length; index++) {
    const own = tags[index] as Tags;
    if (own.listener !== listener) continue;
    const value = values[index] as number;
    if (isGauge) sum = (sum ?? 0) + (Number.isNaN(value) ? forNaN : ifPossible(value));
    else sum = (sum ?? 0) + (change.rate(metric, keyOfSeries(metric)(own)) ?? NaN);
  }
  return Number.isNaN(sum) ? null : sum;
}

export function listenerSamples(change: Change, readings: Readings): ListenerSample[] {
  const names = new Set<string>();
  for (const metric of BY_LISTENER)
    for (const { listener } of readings.column(metric).tags) if (listener) names.add(listener);
  return [...names].map((listener) => {
    const sum = (metric: Metric, forNaN?: number) =>
      sumOf(metric, listener, change, readings, forNaN);
    const blocked = ratio(sum('acceptorBlockedNanos'), 1e9);
    return {
      listener,
      connections: ifValid(COUNT, sum('connectionCount')),
      openedPerSec: ifValid(PER_SEC, sum('connectionsOpened')),
      attemptsPerSec: ifValid(PER_SEC, sum('listenerAcceptRate')),
      blockedShare: asShare(blocked),
      blockedSeconds: ifValid({ unit: 'seconds' }, blocked && blocked * change.seconds),
      // A mean delay has no value while nothing was delayed.
      rateDelayMs: ifValid(MS, sum('acceptThrottleTime', 0)),
      ipDelayMs: ifValid(MS, sum('ipThrottleTime', 0)),
      failedLoginsPerSec: ifValid(PER_SEC, sum('failedLogins')),
      failedReauthenticationsPerSec: ifValid(PER_SEC, sum('failedReauthentications')),
    };
  });
}

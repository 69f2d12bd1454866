import { uniq } from 'es-toolkit';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Readings } from '@/lib/model/readings';
import type { ListenerSample } from '@/lib/model/samples';
import { asShare, ifValid, ratio, total, type Measured } from '@/lib/model/signal-row';
import type { Unit } from '@/lib/model/units';
import type { Change } from './counters';
import { keyOfSeries } from './totals';

const BY_LISTENER = (Object.keys(MBEANS) as Metric[]).filter((metric) =>
  MBEANS[metric].tags.includes('listener'),
);

export function listenerSamples(change: Change, readings: Readings): ListenerSample[] {
  const names = BY_LISTENER.flatMap((metric) =>
    readings.of(metric).flatMap(({ tags }) => tags.listener ?? []),
  );
  return uniq(names).map((listener) => {
    const seriesOf = (metric: Metric) =>
      readings.of(metric).filter(({ tags }) => tags.listener === listener);
    const sum = (unit: Unit, parts: Measured[]) => ifValid({ unit }, total(parts));
    const values = (metric: Metric) => seriesOf(metric).map(({ value }) => value);
    const rates = (metric: Metric) =>
      seriesOf(metric).map(({ tags }) => change.rate(metric, keyOfSeries(metric)(tags)));
    // A mean delay has no value while nothing was delayed.
    const delays = (metric: Metric) => values(metric).map((ms) => ms ?? 0);
    const blocked = ratio(total(rates('acceptorBlockedNanos')), 1e9);
    return {
      listener,
      connections: sum('count', values('connectionCount')),
      openedPerSec: sum('perSec', rates('connectionsOpened')),
      attemptsPerSec: sum('perSec', values('listenerAcceptRate')),
      blockedShare: asShare(blocked),
      blockedSeconds: ifValid({ unit: 'seconds' }, blocked && blocked * change.seconds),
      rateDelayMs: sum('ms', delays('acceptThrottleTime')),
      ipDelayMs: sum('ms', delays('ipThrottleTime')),
      failedLoginsPerSec: sum('perSec', rates('failedLogins')),
      failedReauthenticationsPerSec: sum('perSec', rates('failedReauthentications')),
    };
  });
}

import { sumBy } from 'es-toolkit';
import type { Limits } from '@/lib/model/cluster-settings';
import type { Metric } from '@/lib/model/mbeans';
import { type Indexed, Readings } from '@/lib/model/readings';
import type { Reading, Scrape } from '@/lib/model/scrape';
import { CLIENT_METRICS, QUOTA_SENSORS } from './metrics';

/** The collector groups quiet clients past the limit, for which it needs more than it keeps. */
const CLIENT_SERIES_READ_PER_KEPT = 25;

const SENSORS_OF = new Map<Metric, (typeof QUOTA_SENSORS)[number]>(
  QUOTA_SENSORS.flatMap((pair) => [
    [pair.usage, pair],
    [pair.throttle, pair],
  ]),
);

/** Keeps every throttled client series, and as many of the busiest others as the limit allows. */
export function omitQuietClients(
  all: Readings,
  { clientSeriesPerBroker }: Limits,
): Indexed<Pick<Scrape, 'readings' | 'omittedClientSeries'>> {
  const most = clientSeriesPerBroker * CLIENT_SERIES_READ_PER_KEPT;
  const clients = sumBy(CLIENT_METRICS, (metric) => all.column(metric).values.length);
  if (clients <= most) return { readings: all, omittedClientSeries: 0 };
  const readings = all.list();
  const keyOf = ({ metric, tags }: Reading) => {
    const sensors = SENSORS_OF.get(metric);
    return sensors && JSON.stringify([sensors.usage, tags.user, tags.clientId]);
  };
  const weights = new Map<string, number>();
  for (const reading of readings) {
    const key = keyOf(reading);
    if (!key) continue;
    const isThrottled =
      reading.value && SENSORS_OF.get(reading.metric)?.throttle === reading.metric;
    weights.set(
      key,
      Math.max(weights.get(key) ?? 0, isThrottled ? Infinity : (reading.value ?? 0)),
    );
  }
  const quiet = [...weights].filter(([, weight]) => weight !== Infinity);
  const omitted = new Set<string | undefined>(
    quiet
      .sort(([, a], [, b]) => a - b)
      .slice(0, Math.max(0, weights.size - most))
      .map(([key]) => key),
  );
  return {
    readings: Readings.from(readings.filter((reading) => !omitted.has(keyOf(reading)))),
    omittedClientSeries: omitted.size,
  };
}

import { sum } from 'es-toolkit';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { Values } from '@/lib/model/history';
import type { VolumeContents } from '@/lib/model/poll-batch';
import { DAY_MS } from '@/lib/model/time-range';
import { measured } from '../statistics';
import { usageOverTime, type BrokerHistory, type ClusterHistory } from './broker-history';
import { WEEK_MS } from './calendar';
import { disksOf, type Disk } from './disks';
import { dailyGrowth, forecast, type Forecast, type ForecastOptions } from './forecast/forecast';
import { sizeLimitsOn, type PartitionInflow } from './forecast/retention';
import { RESOURCE_SPECS, RESOURCES, type Resource, type ResourceLimits } from './resources';

export const QUARTER_DAYS = 90;
/** A broker that was last measured before this has no future to forecast. */
const GONE_AFTER_MS = 3 * DAY_MS;

export interface BrokerForecast extends Forecast {
  resource: Resource;
  broker: number;
  /** Of a disk: a log directory on it, unless the history has only the sum of the broker's volumes. */
  volume: string | null;
  /** The part of the broker's disk space that the volume makes up; 1 for other resources. */
  weight: number;
  limit: number | null;
  /** The latest hour of a disk or a replica count; otherwise the week's busiest calm hour. */
  current: number;
  /** `current` and what the trend adds to it in a quarter of a year. Null with too little history. */
  inQuarter: number | null;
  /** Of the week. */
  hoursMeasured: number;
  /** Of a disk. */
  totalBytes?: number;
}

interface ForecastFacts {
  hourly: ClusterHistory;
  /** For each hour, whether it was free of restarts and reassignments. */
  calm: boolean[];
  end: number;
  limits: ResourceLimits;
  retentionDays: number | null;
  inflows: PartitionInflow[];
  volumeContents: VolumeContents;
}

/** Whether there is a trend to show and to plan for, as opposed to one that may be chance. */
export const isChanging = ({ outlook, trend }: Forecast): boolean =>
  trend !== null && outlook !== 'flat' && (outlook !== 'levels-off' || trend.isHeldBack);

/** Exactly what the printed trend gives, so that a reader can check it. A fall is not counted on. */
function inQuarter(found: Forecast, current: number): number | null {
  const { trend } = found;
  if (!trend) return null;
  if (!isChanging(found)) return current;
  if (trend.dailyRate) return current * Math.exp(trend.dailyRate * QUARTER_DAYS);
  const gain = trend.isHeldBack
    ? trend.likely(QUARTER_DAYS) - trend.likely(0)
    : trend.perDay * QUARTER_DAYS;
  return current + Math.max(0, gain);
}

export function replicasOn(
  broker: number,
  { volume }: Pick<Disk, 'volume'>,
  { inflows, volumeContents }: Pick<ForecastFacts, 'inflows' | 'volumeContents'>,
) {
  const contents = volumeContents.find(
    ({ brokerId, path }) => brokerId === broker && path === volume,
  );
  const names = contents && new Set(contents.partitions);
  return inflows.filter(
    (each) => each.replicas.includes(broker) && (names?.has(partitionName(each)) ?? true),
  );
}

function forecastsOf(broker: BrokerHistory, facts: ForecastFacts): BrokerForecast[] {
  const { hourly, calm, end, limits, retentionDays: days } = facts;
  const { times } = hourly;
  const calmOnly = (values: Values) => ({
    times,
    values: values.map((value, hour) => (calm[hour] ? value : null)),
  });
  const since = (from: number, values: Values) =>
    measured(values.filter((_, hour) => (times[hour] ?? 0) + hourly.stepMs > from));

  function forecastOf(resource: Resource, all: Values, bounds?: Partial<ForecastOptions['stock']>) {
    const usable = calmOnly(all);
    const ofWeek = [usable.values, all].map((values) => since(end - WEEK_MS, values));
    const counted = ofWeek.find((values) => values.length > 0);
    const latest = since(end - GONE_AFTER_MS, all).at(-1);
    if (!counted || latest === undefined) return [];

    const limit = limits[resource]?.limit ?? null;
    const stock = RESOURCE_SPECS[resource].isStock ? { latest, ...bounds } : undefined;
    const current = stock ? latest : Math.max(...counted);
    const found = forecast(usable, { end, limit, stock });
    const subject = { resource, broker: broker.id, volume: null, weight: 1 };
    const hoursMeasured = since(end - WEEK_MS, all).length;
    return [
      { ...found, ...subject, limit, current, hoursMeasured, inQuarter: inQuarter(found, current) },
    ];
  }

  function diskForecasts(): BrokerForecast[] {
    const inflowGrowth = dailyGrowth(calmOnly(usageOverTime(hourly, broker, 'bytes-in')), end);
    const retention = days === null || inflowGrowth === null ? undefined : { days, inflowGrowth };
    const disks = disksOf(broker).flatMap((disk) => {
      // Against its latest size, so that enlarging a disk is no fall in its use.
      const size = disk.totalBytes.findLast(Boolean);
      if (!size) return [];
      const use = disk.usedBytes.map((bytes) => (bytes === null ? null : bytes / size));
      const sizeLimits = sizeLimitsOn(replicasOn(broker.id, disk, facts), size);
      return forecastOf('disk', use, { retention, sizeLimits }).map((found) => ({
        found: { ...found, volume: disk.volume },
        size,
      }));
    });
    const whole = sum(disks.map(({ size }) => size));
    return disks.map(({ found, size }) => ({ ...found, totalBytes: size, weight: size / whole }));
  }

  return RESOURCES.flatMap((resource): BrokerForecast[] =>
    resource === 'disk'
      ? diskForecasts()
      : forecastOf(resource, usageOverTime(hourly, broker, resource)),
  );
}

export const shareOfLimit = ({ current, limit }: BrokerForecast): number =>
  limit ? current / limit : 0;

/** A disk can be past its limit with too little history for a forecast. */
export const daysUntilDue = (each: BrokerForecast) =>
  RESOURCE_SPECS[each.resource].isStock && shareOfLimit(each) >= 1
    ? 0
    : (each.daysLeft ?? Number.MAX_VALUE);

/** For all that is measured: the soonest first, then the nearest to its limit. */
export const brokerForecasts = (facts: ForecastFacts): BrokerForecast[] =>
  facts.hourly.brokers
    .flatMap((broker) => forecastsOf(broker, facts))
    .sort(
      (a, b) =>
        daysUntilDue(a) - daysUntilDue(b) ||
        shareOfLimit(b) - shareOfLimit(a) ||
        b.current - a.current,
    );

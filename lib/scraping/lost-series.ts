import { uniq } from 'es-toolkit';
import {
  CHECKING_METRICS,
  CLIENT_METRICS,
  METRICS,
  QUOTA_SENSORS,
} from '@/lib/jmx-exporter-client/metrics';
import type { Metric } from '@/lib/model/mbeans';
import { QUOTA_KEYS, type Quota, type QuotaType } from '@/lib/model/quota';
import { type Column, ifPossible, nonZero, type Readings } from '@/lib/model/readings';
import type { Dialect, Scrape, SeriesMemory } from '@/lib/model/scrape';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { clientKey, SAME_START_MS } from './readings';

/** Kafka keeps a client's sensor for an hour after its last use, which a poll sees a little late. */
const SENSOR_LIFE_MS = 55 * MINUTE_MS;
/** A calm client's throttle sensor expires hourly. It is back, or the client's usage is 0, within this time. */
const RENEWAL_MS = 15 * SECOND_MS;
/** The time of last use is remembered no finer, so that the memory is seldom written. */
const REMEMBERED_STEP_MS = 10 * MINUTE_MS;
/** After this, other series are taken to be left out on purpose: still a gap, but no longer a loss. */
const ON_PURPOSE_MS = 60 * MINUTE_MS;
const MOST_MISSING_CLIENTS = 20;

/** A broker keeps these for as long as it runs. An IP quota's sensor expires as a client's does. */
const LASTING = METRICS.filter(
  (metric) => ![...CLIENT_METRICS, ...CHECKING_METRICS, 'ipConnectionRate'].includes(metric),
);

/** For each kind of quota: the count of muted connections, and the request that makes its sensors. */
const WITNESSES: Partial<Record<QuotaType, { muted: Metric; request: string }>> = {
  produce: { muted: 'produceMuted', request: 'Produce' },
  fetch: { muted: 'fetchMuted', request: 'FetchConsumer' },
  request: { muted: 'requestMuted', request: 'Produce' },
};

interface Context {
  at: number;
  quotas: Quota[] | null;
}

const isInUse = ({ values }: Column) => values.some(ifPossible);

type ClientMemory = SeriesMemory['clients'][number];

/** Follows the sensors of one kind of quota on one broker, and gives the metrics that cannot be trusted. */
function watchClients(
  { quotaType, usage, throttle }: (typeof QUOTA_SENSORS)[number],
  memory?: ClientMemory,
) {
  const witness = WITNESSES[quotaType];
  let usedAt = memory?.usedAt ?? -Infinity;
  let allGone = memory?.allGone ?? false;
  /** Clients that went though they were in use, each with the time. */
  let missing = new Map(memory?.missing);
  let unpairedSince = new Map<string, number>();
  let earlier: { series: number; usages: Column; delays: Column } | undefined;
  let servedUnseen: number | null = null;

  /** Under a quota, every request of its kind is recorded on some client's sensor. */
  function servesUnseenClients(readings: Readings, { quotas }: Context): boolean {
    const hasQuota = quotas?.some(({ key }) => key === QUOTA_KEYS[quotaType]);
    const served = (hasQuota ? readings.of('requestTimeCount') : []).find(
      ({ tags }) => tags.request === witness?.request && tags.phase === 'Total',
    )?.value;
    servedUnseen = served != null ? (servedUnseen ?? served) : null;
    return servedUnseen !== null && (served ?? 0) > servedUnseen;
  }

  function check(scrape: Scrape, readings: Readings, context: Context): Metric[] {
    const { at } = context;
    const [usages, delays] = [readings.column(usage), readings.column(throttle)];
    const series = usages.tags.length + delays.tags.length;
    const isMuting = witness !== undefined && (readings.value(witness.muted) ?? 0) > 0;
    if (series === 0) {
      allGone ||= at - usedAt < SENSOR_LIFE_MS;
      const isHiding = servesUnseenClients(readings, context) || isMuting;
      return allGone || isHiding ? [usage, throttle] : [];
    }
    [allGone, servedUnseen] = [false, null];
    if (isInUse(usages) || isInUse(delays)) usedAt = at;

    // Comparing names is costly, and needed only where the counts show that a series may have gone.
    const mayHaveGone = series < (earlier?.series ?? 0) || missing.size > 0;
    const isUnpaired = delays.tags.length < usages.tags.length;
    const before = earlier;
    earlier = { series, usages, delays };
    if (!mayHaveGone && !isUnpaired) {
      unpairedSince.clear();
      return usages.tags.length === 0 ? [usage] : [];
    }

    const withDelay = new Set(delays.tags.map(clientKey));
    const withUsage = new Set(usages.tags.map(clientKey));
    const keysInUse = (column?: Column) => (column ? nonZero(column).map(clientKey) : []);
    const gone = [
      ...keysInUse(before?.delays).filter((key) => !withDelay.has(key)),
      ...(scrape.omittedClientSeries > 0
        ? []
        : keysInUse(before?.usages).filter((key) => !withUsage.has(key) && !withDelay.has(key))),
    ];
    missing = new Map(
      [...missing, ...gone.map((key) => [key, at] as const)]
        .filter(([key, since]) => !withDelay.has(key) && at - since < SENSOR_LIFE_MS)
        .slice(0, MOST_MISSING_CLIENTS),
    );
    const unpaired = keysInUse(usages).filter((key) => !withDelay.has(key));
    unpairedSince = new Map(unpaired.map((key) => [key, unpairedSince.get(key) ?? at]));
    const isRenewing = (since: number) =>
      !isMuting && delays.tags.length > 0 && at - since <= RENEWAL_MS;

    const lacksUsage =
      usages.tags.length === 0 || [...missing.keys()].some((key) => !withUsage.has(key));
    const lacksDelays = missing.size > 0 || ![...unpairedSince.values()].every(isRenewing);
    return [...(lacksUsage ? [usage] : []), ...(lacksDelays ? [throttle] : [])];
  }

  return {
    check,
    metrics: [usage, throttle],
    isExpected: (at: number) => allGone || missing.size > 0 || at - usedAt < SENSOR_LIFE_MS,
    memory: (): ClientMemory[] =>
      usedAt === -Infinity
        ? []
        : [
            {
              quotaType,
              usedAt: usedAt - (usedAt % REMEMBERED_STEP_MS),
              allGone,
              missing: [...missing],
            },
          ],
  };
}

/** Follows one endpoint's pages, and names the metrics that went while its broker ran on. */
export function createLossCheck(remembered?: SeriesMemory) {
  const begin = (memory?: SeriesMemory) => ({
    had: new Set(memory?.lost),
    clients: QUOTA_SENSORS.map((sensors) =>
      watchClients(
        sensors,
        memory?.clients.find(({ quotaType }) => quotaType === sensors.quotaType),
      ),
    ),
  });
  let { had, clients } = begin(remembered);
  let startMs = remembered?.startMs ?? null;
  let lost = remembered?.lost ?? [];
  let missed = lost;
  let lostAt = remembered?.lostAt ?? null;
  let dialect: Dialect | undefined;
  let idleNanos = 0;

  function hasRestarted(readings: Readings): boolean {
    const [start, idle] = [readings.value('startTimeMillis'), readings.value('handlerIdleNanos')];
    const restarted =
      start !== null && startMs !== null
        ? Math.abs(start - startMs) > SAME_START_MS
        : idle !== null && idle < idleNanos;
    if (restarted || startMs === null) startMs = start;
    idleNanos = idle ?? idleNanos;
    return restarted;
  }

  function check(
    scrape: Scrape,
    readings: Readings,
    context: Context,
  ): Required<Pick<Scrape, 'dropped' | 'lost'>> {
    if (hasRestarted(readings)) ({ had, clients } = begin());
    // Other rules are known to give other series. Only clients must not go with them unnoticed.
    if (dialect && dialect !== scrape.dialect) for (const metric of LASTING) had.delete(metric);
    dialect = scrape.dialect;
    const asRates = new Set(scrape.oneMinuteRates?.map(({ metric }) => metric));
    const isThere = (metric: Metric) => readings.has(metric) || asRates.has(metric);
    for (const metric of METRICS) if (isThere(metric)) had.add(metric);

    const gaps = LASTING.filter((metric) => had.has(metric) && !isThere(metric));
    const hasGrown = gaps.some((metric) => !missed.includes(metric));
    lostAt = gaps.length === 0 ? null : hasGrown ? context.at : lostAt;
    missed = [...gaps];
    const isNews = context.at - (lostAt ?? 0) < ON_PURPOSE_MS;
    for (const kind of clients) {
      const wasExpected = kind.isExpected(context.at);
      const own = kind.check(scrape, readings, context);
      gaps.push(...own);
      for (const metric of kind.metrics) {
        // What an earlier collector saw counts too, and a sensor that has expired does not.
        if (wasExpected && own.length === 2) had.add(metric);
        else if (!isThere(metric) && !kind.isExpected(context.at)) had.delete(metric);
      }
    }
    const dropped = gaps.length > 0 ? uniq([...scrape.dropped, ...gaps]) : scrape.dropped;
    lost = dropped.filter(
      (metric) =>
        had.has(metric) && (CLIENT_METRICS.includes(metric) || (isNews && missed.includes(metric))),
    );
    return { dropped, lost };
  }

  return {
    check,
    memory: (): SeriesMemory => ({
      startMs,
      lost,
      lostAt,
      clients: clients.flatMap((kind) => kind.memory()),
    }),
  };
}

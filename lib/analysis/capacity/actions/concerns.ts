import { isEqual, maxBy } from 'es-toolkit';
import type { Coverage } from '@/lib/model/finding';
import type { ClientSummary } from '@/lib/model/history';
import { clientSeriesKey, type ClientSeries, type Quota } from '@/lib/model/quota';
import { coveredMs, HOUR_MS, SECOND_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration, formatShare } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { createLimitLookup } from '../../quotas/precedence';
import { WEEK_MS } from '../calendar';
import { NEAR_QUOTA_SHARE } from '../quota-pressure';
import { formatUse, RESOURCE_SPECS } from '../resources';
import { isEmpty, type Concern, type FoundAction, type ReviewFigures } from '../review';
import { describeVolume } from '../wording';

/** With less of a week, what was not seen in it may well have happened. */
const ENOUGH_MS = 0.9 * WEEK_MS;

/** A week's review, with what it takes to tell what it could have found. */
export interface Week {
  figures: ReviewFigures;
  actions: FoundAction[];
  clients: ClientSummary[];
  /** At its end. */
  quotas: Quota[] | null;
  coverage: Coverage[];
}

/** How a concern stood in a week that has no action for it. `why` is a clause. */
export interface Standing {
  state: 'clear' | 'holds' | 'unseen';
  why: Words;
}

type Which = 'this' | 'last';
type Of<Kind extends Concern['kind']> = Extract<Concern, { kind: Kind }>;

const clear = (why: Words): Standing => ({ state: 'clear', why });
const holds = (why: Words): Standing => ({ state: 'holds', why });
const unseen = (why: Words): Standing => ({ state: 'unseen', why });

const tooLittle = (what: Words, ms: number, which: Which) =>
  unseen(
    ms > 0
      ? say`${what} was measured for only ${formatDuration(ms)} of ${which} week`
      : say`${what} was not measured ${which} week`,
  );

/** Older history has only the sum of a broker's volumes. */
const isSamePlace = (a: Omit<Of<'limit'>, 'kind' | 'isForecast'>, b: typeof a) =>
  a.resource === b.resource &&
  a.broker === b.broker &&
  (a.volume === b.volume || a.volume === null || b.volume === null);

export const isSameConcern = (a: Concern, b: Concern): boolean =>
  a.kind === 'limit' && b.kind === 'limit' ? isSamePlace(a, b) : isEqual(a, b);

function ofLimit({ figures }: Week, concern: Of<'limit'>, which: Which): Standing {
  const { resource, broker } = concern;
  const { noun, isStock } = RESOURCE_SPECS[resource];
  const what = say`${noun} on ${named.broker(broker)}${describeVolume(concern)}`;
  const found = maxBy(
    figures.forecasts.filter((forecast) => isSamePlace(forecast, concern)),
    ({ current }) => current,
  );
  const measuredMs = (found?.hoursMeasured ?? 0) * HOUR_MS;
  if (!found || (!isStock && measuredMs < ENOUGH_MS)) return tooLittle(what, measuredMs, which);
  if (concern.isForecast && !found.trend) {
    return unseen(say`${what} had too little history for a forecast ${which} week`);
  }
  const use = formatUse(resource, found.current);
  const ahead = found.trend ? ', with no limit due within 90 days' : '';
  return clear(say`${what} ${isStock ? 'was last' : 'peaked'} at ${use}${ahead}`);
}

function ofFailover({ figures }: Week, { ofRack, topic }: Of<'failover'>, which: Which): Standing {
  const lost = ofRack ? 'a rack' : 'a broker';
  const losses = figures.losses.filter(({ rack }) => (rack !== null) === ofRack);
  if (losses.length === 0 || losses.some(({ unknown }) => unknown)) {
    return unseen(`the loss of ${lost} could not be fully checked ${which} week`);
  }
  // Its partitions are offline already, or counted as moved.
  if (figures.liveBrokers < figures.brokers.length) {
    return unseen(`a broker was away at the end of ${which} week`);
  }
  if (topic !== null)
    return clear(say`losing ${lost} would not have stopped ${named.topic(topic)}`);
  if (losses.some(({ outcome }) => outcome === 'unavailable')) {
    return unseen(
      `losing ${lost} would have meant an outage ${which} week, which hides an overload`,
    );
  }
  return figures.measuredMs < ENOUGH_MS
    ? tooLittle('the load', figures.measuredMs, which)
    : clear(`losing ${lost} at the peak would have left the others within their limits`);
}

const watchedMs = ({ coverage, figures }: Week, kind: string, broker?: number) =>
  coveredMs(
    coverage
      .filter(({ made }) =>
        made.some(
          (check) =>
            check.kind === kind &&
            (broker === undefined || check.brokers.length === 0 || check.brokers.includes(broker)),
        ),
      )
      .map(({ since, until, intervalMs }) => ({ from: since, to: until + intervalMs })),
    figures.week,
  );

const isClient = (client: ClientSeries) => (other: ClientSeries) =>
  clientSeriesKey(other) === clientSeriesKey(client);

/** For how long its throttling was measured. Null if Kafka did not report it. */
function measuredMsOf({ clients }: Week, client: ClientSeries): number | null {
  const seconds = clients
    .find(isClient(client))
    ?.brokers.map((on) => (on.peakThrottleMs === null ? 0 : on.measuredSeconds));
  return seconds ? Math.max(0, ...seconds) * SECOND_MS : null;
}

function ofQuota(week: Week, { client }: Of<'quota'>, which: Which, other: Week): Standing {
  const { figures, quotas } = week;
  if (figures.pressedClients.some(isClient(client))) {
    return holds('it was throttled or near its quota too, though others were more so');
  }
  if (!quotas) return unseen(`the quotas could not be read ${which} week`);
  const ownMs = measuredMsOf(week, client);
  // A client that runs only at times is measured only then, so the watch on all clients counts too.
  const seenMs = ownMs === 0 ? 0 : Math.max(ownMs ?? 0, watchedMs(week, 'client-throttled'));
  if (seenMs < ENOUGH_MS) return tooLittle('its throttling', seenMs, which);
  const hasLimit = createLimitLookup(quotas)(client) !== null;
  if (which === 'this' && (ownMs ?? 0) < (measuredMsOf(other, client) ?? 0) / 2) {
    if (!hasLimit) return clear('that quota no longer applies to it');
    return tooLittle('this client', ownMs ?? 0, which);
  }
  if (ownMs === null) return clear('Kafka did not report this client');
  const near = hasLimit ? `, and stayed under ${formatShare(NEAR_QUOTA_SHARE)} of its quota` : '';
  return clear(`it was not throttled${near}`);
}

function ofReplication({ figures: { replication } }: Week, which: Which): Standing {
  if (replication.watchedMs < ENOUGH_MS) {
    return tooLittle('replication', replication.watchedMs, which);
  }
  const shortMs = replication.underReplicatedMs ?? 0;
  return clear(
    shortMs > 0
      ? `partitions were under-replicated for only ${formatDuration(shortMs)}`
      : 'no partition was under-replicated',
  );
}

function ofIncidents(week: Week, { cause, broker }: Of<'incidents'>, which: Which): Standing {
  const { length } = week.figures.incidents.filter(
    ({ kind, subject }) => kind === cause && subject.broker === broker,
  );
  const caused = `it caused ${length > 0 ? formatCount(length, 'incident') : 'no incident'}`;
  if (length > 0 && which === 'this') return holds(caused);
  const seenMs = watchedMs(week, cause, broker);
  return seenMs < ENOUGH_MS ? tooLittle('this cause', seenMs, which) : clear(caused);
}

/** A concern is clear only where the week was measured well enough to have shown it. */
export function standingIn(which: Which, concern: Concern, weeks: Record<Which, Week>): Standing {
  const [week, other] = [weeks[which], weeks[which === 'this' ? 'last' : 'this']];
  if (isEmpty(week.figures)) return unseen(`nothing was measured ${which} week`);
  switch (concern.kind) {
    case 'limit':
      return ofLimit(week, concern, which);
    case 'failover':
      return ofFailover(week, concern, which);
    case 'quota':
      return ofQuota(week, concern, which, other);
    case 'replication':
      return ofReplication(week, which);
    case 'incidents':
      return ofIncidents(week, concern, which);
  }
}

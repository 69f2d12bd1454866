import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration, formatList } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { groupBy } from '../group-by';
import { formatDayTime, WEEK_MS } from './calendar';
import { LEAST_HISTORY_DAYS } from './forecast/forecast';
import { RESOURCE_SPECS, RESOURCES } from './resources';
import { isEmpty, type ReviewFigures } from './review';

export const stillUnread = (ms: number): string =>
  `${formatDuration(ms)} of history has not been read from Prometheus yet`;

/** Null once any forecast is possible. */
export function whyNoForecast({ forecasts, historyMs, unreadMs }: ReviewFigures): string | null {
  if (forecasts.some(({ trend }) => trend)) return null;
  if (unreadMs) return `No forecast is possible yet: ${stillUnread(unreadMs)}.`;
  return historyMs < LEAST_HISTORY_DAYS * DAY_MS
    ? `No forecast is possible yet: it takes a week of history, and there is ${formatDuration(historyMs)}.`
    : 'No forecast is possible yet: too few days were measured without a restart or a reassignment.';
}

function unmeasuredResources({ brokers, forecasts }: ReviewFigures): Words[] {
  const seen = new Set(forecasts.map(({ resource, broker }) => `${resource} ${broker}`));
  const lacking = RESOURCES.map((resource) => ({
    noun: RESOURCE_SPECS[resource].noun,
    ids: brokers.map(({ id }) => id).filter((id) => !seen.has(`${resource} ${id}`)),
  })).filter(({ ids }) => ids.length > 0);
  return [...groupBy(lacking, ({ ids }) => ids.join()).values()].map(
    (alike) =>
      say`Not measured on ${named.brokers(alike[0].ids)}: ${formatList(
        alike.map(({ noun }) => noun),
        RESOURCES.length,
      )}. Setup says what is missing.`,
  );
}

export function blindSpotsOf(figures: ReviewFigures): Words[] {
  const { week, asOf, zone, measuredMs, forecasts, losses, clientsSeen, quotasKnown } = figures;
  if (isEmpty(figures)) return [];
  const summed = forecasts.filter(({ resource, volume }) => resource === 'disk' && volume === null);
  const lossUnknown = losses.find(({ unknown }) => unknown)?.unknown;
  return [
    measuredMs < 0.95 * WEEK_MS && `Only ${formatDuration(measuredMs)} of this week was measured.`,
    figures.unreadMs && `${stillUnread(figures.unreadMs)}, so these figures will change.`,
    week.to - asOf > HOUR_MS &&
      `The history ends on ${formatDayTime(asOf, zone)}, and days left count from then.`,
    ...unmeasuredResources(figures),
    summed.length > 0 &&
      say`For this week only the sum of all volumes was stored for ${named.brokers(summed.map(({ broker }) => broker).sort((a, b) => a - b))}. Where a broker has several, one may be fuller than shown.`,
    forecasts.some(({ limit }) => limit === null) &&
      'The network link has no limit, as Kafka does not know its speed. Set linkSpeed for this cluster in the config.',
    losses.length === 0 &&
      'The loss of a broker cannot be worked out without the partitions’ replicas. They come from the admin API: give --bootstrap.',
    figures.peak?.calm === false &&
      'All that was measured lies near a restart or a reassignment, so the load after a loss is less exact.',
    figures.isPlacementAssumed &&
      'The peak came before the admin API was first read, so the load after a loss assumes that partitions lay then where they do now.',
    lossUnknown && say`The loss of a broker is only partly checked: ${lossUnknown}.`,
    losses.length > 0 &&
      losses.every(({ rack }) => rack === null) &&
      'The loss of a rack is not checked, as no broker has broker.rack set.',
    clientsSeen === 0 && 'No client was seen. Kafka reports clients only once some quota is set.',
    figures.clientsUnchecked > 0 &&
      `Throttling was not measured for ${formatCount(figures.clientsUnchecked, 'client')}. Setup says what is missing.`,
    clientsSeen > 0 &&
      !quotasKnown &&
      'Quotas could not be read, so a client that is only nearing its limit cannot be seen.',
  ].flatMap((text) => text || []);
}

import { minBy } from 'es-toolkit';
import type { Severity } from '@/lib/model/finding';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { whyNoForecast } from './blind-spots';
import { daysUntilDue, shareOfLimit, type BrokerForecast } from './broker-forecasts';
import { HORIZON_DAYS } from './forecast/forecast';
import { formatUse, RESOURCE_SPECS } from './resources';
import type { Review } from './review';
import { describeVolume, formatDaysLeft, formatDueDate } from './wording';

export interface FirstLimit {
  review: Review;
  /** The one that is due first or, where none has a date, the nearest to its limit. */
  forecast: BrokerForecast | undefined;
  tone: Severity | 'good' | 'unknown';
  sentence: Words;
}

function firstLimitOf(review: Review): FirstLimit {
  const forecast = review.forecasts.find(({ limit }) => limit !== null);
  const unknown = whyNoForecast(review);
  if (!forecast) {
    const sentence = unknown ?? 'Cannot tell: nothing that has a limit was measured.';
    return { review, forecast, tone: 'unknown', sentence };
  }
  const { resource, broker, current, limit } = forecast;
  const what = say`${RESOURCE_SPECS[resource].noun} on ${named.broker(broker)}${describeVolume(forecast)}`;
  const most = formatUse(resource, limit ?? 0);
  const days = daysUntilDue(forecast);
  if (days === Number.MAX_VALUE) {
    const outlook =
      unknown ?? `No known limit is forecast to be reached within ${HORIZON_DAYS} days.`;
    const isPast = shareOfLimit(forecast) >= 1;
    return {
      review,
      forecast,
      tone: isPast ? 'warning' : unknown ? 'unknown' : 'good',
      sentence: say`${outlook} The highest is ${what}: ${formatUse(resource, current)}, against a limit of ${most}.`,
    };
  }
  const action = review.actions.find(
    ({ concerns: [lead] }) => lead.kind === 'limit' && lead.resource === resource,
  );
  const state =
    days === 0
      ? `has reached its limit of ${most}`
      : `reaches ${most} in ${formatDaysLeft(forecast)}, around ${formatDueDate(days, review)}`;
  const sentence = say`${capital(what)} ${state}.`;
  return { review, forecast, tone: action?.severity ?? 'info', sentence };
}

/** The deciding forecast of one review, or of several. */
export function firstLimit(reviews: Review[]): FirstLimit | undefined {
  const all = reviews.map(firstLimitOf);
  const dueIn = ({ forecast }: FirstLimit) => (forecast ? daysUntilDue(forecast) : Infinity);
  const soonest = Math.min(...all.map(dueIn));
  return minBy(
    all.filter((each) => dueIn(each) === soonest),
    ({ forecast }) => (forecast ? -shareOfLimit(forecast) : 0),
  );
}

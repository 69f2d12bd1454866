import type { ClientSeries } from '@/lib/model/quota';
import { DAY_MS } from '@/lib/model/time-range';
import { formatByteRate, formatCount, formatNumber } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { list, say } from '@/lib/text/words';
import type { BrokerForecast } from './broker-forecasts';
import { formatDate } from './calendar';
import type { Affected, Loss } from './failover/failover';
import { HORIZON_DAYS } from './forecast/forecast';
import { formatUse, RESOURCE_SPECS } from './resources';
import type { ReviewFigures } from './review';

export const SIMULATED_NOTE =
  'The demo’s five weeks of history are simulated, as is its everyday traffic. Only its latest faults are a recording of real brokers.';

export const describeClient = (client: ClientSeries): Words =>
  say`${named.client(client)} (${client.quotaType})`;

/** "21 to 34 days". */
export function formatDaysLeft({ earliestDays, latestDays }: BrokerForecast): string {
  if (latestDays === null) return `${earliestDays} to over ${HORIZON_DAYS} days`;
  const latest = formatCount(latestDays, 'day');
  return earliestDays === latestDays ? latest : `${earliestDays} to ${latest}`;
}

export const formatDueDate = (days: number, { asOf, zone }: ReviewFigures): string =>
  formatDate(asOf + days * DAY_MS, zone);

export function formatWeeklyChange({ resource, trend, daysLeft }: BrokerForecast): string {
  if (trend?.dailyRate) {
    const percent = 100 * Math.expm1(7 * trend.dailyRate);
    return `+${formatNumber(Math.round(10 * percent) / 10)}% a week, compounding`;
  }
  const course = trend?.isHeldBack
    ? ', until retention sets in'
    : trend?.isCurved && daysLeft
      ? '; the date supposes that it compounds'
      : '';
  const change = 7 * (trend?.perDay ?? 0);
  const size = {
    share: (share: number) => `${formatNumber(Math.round(1000 * share) / 10)} points`,
    bytesPerSec: formatByteRate,
    count: formatNumber,
  }[RESOURCE_SPECS[resource].unit](Math.abs(change));
  return `${change < 0 ? '−' : '+'}${size} a week${course}`;
}

/** Follows the name of its broker. */
export const describeVolume = ({ volume }: Pick<BrokerForecast, 'volume'>): string =>
  volume === null ? '' : ` (volume ${volume})`;

export function describeOutlook(forecast: BrokerForecast): string {
  return {
    reached: 'At its limit now',
    dated: formatDaysLeft(forecast),
    distant: `Over ${HORIZON_DAYS} days`,
    'levels-off': forecast.trend?.isHeldBack ? 'Should level off at its retention' : 'Levelled off',
    flat: 'Not growing',
    'no-limit': 'Link speed not set',
    'too-little-history': 'No forecast possible yet',
  }[forecast.outlook];
}

export const describeLost = ({ rack, lost }: Loss): Words =>
  rack === null ? named.brokers(lost) : `rack “${rack}”`;

/** "broker 1, broker 2 or rack “a”". */
export function describeAnyOf(losses: Loss[]): Words {
  const lost = losses.slice(0, 3).map(describeLost);
  return list(losses.length > 3 ? [...lost, `any of ${losses.length - 3} more`] : lost, 4, 'or');
}

export const describeAffected = ({ count, topics }: Affected): Words =>
  say`${formatCount(count, 'partition')} of ${named.topics(topics, 3)}`;

/** "4 to broker 2 and 1 to broker 3"; empty where no leader moves. */
export const describeLeaderMoves = ({ heirs }: Loss, most?: number): Words =>
  list(
    heirs.map(({ id, leadersGained }) => say`${leadersGained} to ${named.broker(id)}`),
    most,
  );

export function describeStrain({ strain }: Loss): Words | null {
  if (!strain) return null;
  const { broker, resource, before, after } = strain;
  return say`${RESOURCE_SPECS[resource].noun} on ${named.broker(broker)} from ${formatUse(resource, before)} to ${formatUse(resource, after)}`;
}

/** Completes "Losing broker 1 would …". */
export function describeConsequence(loss: Loss): Words {
  const { offline, underMinIsr, unknown } = loss;
  if (offline.count > 0) return say`take ${describeAffected(offline)} offline`;
  if (underMinIsr.count > 0) return say`stop acks=all writes to ${describeAffected(underMinIsr)}`;
  const strain = describeStrain(loss);
  if (strain) return say`take ${strain}`;
  return unknown ? 'leave every partition with a leader' : 'move no leader';
}

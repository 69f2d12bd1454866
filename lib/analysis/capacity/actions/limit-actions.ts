import { pick, uniq } from 'es-toolkit';
import type { Evidence, Severity } from '@/lib/model/finding';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { groupBy } from '../../group-by';
import { isChanging, shareOfLimit, type BrokerForecast } from '../broker-forecasts';
import { formatUse, RESOURCE_SPECS, type Resource } from '../resources';
import { moreSevereFirst, type Concern, type FoundAction, type ReviewFigures } from '../review';
import {
  describeOutlook,
  describeVolume,
  formatDaysLeft,
  formatDueDate,
  formatWeeklyChange,
} from '../wording';

const CRITICAL_DAYS = 14;
const WARNING_DAYS = 45;
const NOTED_DAYS = 90;
const NEAR_SHARE = 0.9;
const OTHERS_IN_EVIDENCE = 4;

const FEWER_REQUESTS =
  'Have the busiest producers batch more (linger.ms 5 to 25, batch.size 64 to 128 KB)';
const LINK_REMEDY =
  'Have producers compress with lz4 or zstd, spread leaders evenly, or add brokers.';
const REMEDIES: Record<Resource, string> = {
  disk: 'Enlarge the volume, shorten the retention of the largest topics, or move replicas to a volume or a broker with room.',
  handlers: `${FEWER_REQUESTS}. Then spread leaders evenly, raise num.io.threads if there is CPU to spare, or add brokers.`,
  'network-threads': `${FEWER_REQUESTS}, and consumers wait for more (fetch.min.bytes). Then raise num.network.threads if there is CPU to spare, or add brokers.`,
  cpu: `${FEWER_REQUESTS}, and make sure that no topic recompresses. Then add cores or brokers.`,
  'bytes-in': LINK_REMEDY,
  'bytes-out': LINK_REMEDY,
  replicas: 'Delete unused topics, spread replicas evenly, or add brokers.',
};

interface Strain {
  forecast: BrokerForecast;
  severity: Severity;
  inDays: number;
  /** Completes "Disk use on broker 1 …". */
  state: string;
}

function strainOf(forecast: BrokerForecast, figures: ReviewFigures): Strain | [] {
  const { resource, outlook, current, limit, daysLeft, earliestDays } = forecast;
  if (limit === null) return [];
  const [now, most] = [formatUse(resource, current), formatUse(resource, limit)];
  const strain = (severity: Severity, inDays: number, state: string) => ({
    forecast,
    severity,
    inDays,
    state,
  });
  const { isStock } = RESOURCE_SPECS[resource];

  if (outlook === 'reached' || (isStock && current >= limit)) {
    const state = isStock
      ? `is ${now}, past its limit of ${most}`
      : `has reached its limit of ${most}, peaking at ${now}`;
    return strain(resource === 'replicas' ? 'warning' : 'critical', 0, state);
  }
  if (daysLeft !== null && daysLeft <= NOTED_DAYS) {
    const severity =
      daysLeft <= CRITICAL_DAYS ? 'critical' : daysLeft <= WARNING_DAYS ? 'warning' : 'info';
    const state = `reaches ${most} in ${formatDaysLeft(forecast)}, around ${formatDueDate(daysLeft, figures)}`;
    return strain(severity, daysLeft, state);
  }
  if (current >= limit) {
    return strain(
      'warning',
      WARNING_DAYS,
      `was ${now} in its busiest hour, past its limit of ${most}`,
    );
  }
  if (outlook === 'levels-off' && earliestDays !== null && earliestDays <= WARNING_DAYS) {
    const state = `is climbing. Retention should stop it short of ${most}; if not, it gets there around ${formatDueDate(earliestDays, figures)}`;
    return strain(earliestDays <= CRITICAL_DAYS ? 'warning' : 'info', earliestDays, state);
  }
  return shareOfLimit(forecast) >= NEAR_SHARE
    ? strain(
        'info',
        NOTED_DAYS,
        `${isStock ? 'is' : 'peaked at'} ${now}, close to its limit of ${most}`,
      )
    : [];
}

function evidenceOf(forecast: BrokerForecast, others: BrokerForecast[]): Evidence[] {
  const { resource, current, limit, peaks } = forecast;
  return [
    {
      label: RESOURCE_SPECS[resource].isStock ? 'Latest' : 'Busiest hour of the week',
      observed: formatUse(resource, current),
      threshold: formatUse(resource, limit ?? 0),
    },
    {
      label: 'Trend of the daily peaks',
      observed: isChanging(forecast)
        ? `${formatWeeklyChange(forecast)}, from ${peaks.length} days`
        : describeOutlook(forecast),
    },
    ...others.slice(0, OTHERS_IN_EVIDENCE).map((other) => ({
      label: say`${capital(named.broker(other.broker))}${describeVolume(other)}`,
      observed: `${formatUse(resource, other.current)} (${describeOutlook(other).toLowerCase()})`,
    })),
  ];
}

const concernOf = (forecast: BrokerForecast): Concern => ({
  kind: 'limit',
  ...pick(forecast, ['resource', 'broker', 'volume']),
  isForecast: shareOfLimit(forecast) < NEAR_SHARE,
});

/** One action for each resource, led by the broker that runs out first. */
export function limitActions(figures: ReviewFigures): FoundAction[] {
  const strains = figures.forecasts
    .flatMap((forecast) => strainOf(forecast, figures))
    .sort((a, b) => moreSevereFirst(a, b) || a.inDays - b.inDays);
  return [...groupBy(strains, ({ forecast }) => forecast.resource)].map(
    ([resource, [{ forecast, severity, state }, ...rest]]) => {
      const others = rest.map((strain) => strain.forecast);
      const brokers = uniq(others.map(({ broker }) => broker)).filter(
        (id) => id !== forecast.broker,
      );
      const also = brokers.length > 0 ? say` Also watch ${named.brokers(brokers)}.` : '';
      return {
        kind: 'limit',
        severity,
        subject: { broker: forecast.broker },
        summary: say`${capital(RESOURCE_SPECS[resource].noun)} on ${named.broker(forecast.broker)}${describeVolume(forecast)} ${state}.${also}`,
        evidence: evidenceOf(forecast, others),
        advice: [{ text: REMEDIES[resource] }],
        concerns: [concernOf(forecast), ...others.map(concernOf)],
        team: null,
      };
    },
  );
}

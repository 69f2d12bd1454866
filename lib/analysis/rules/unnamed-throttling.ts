import type { Evidence } from '@/lib/model/finding';
import { formatBrokers, formatMs, formatNumber } from '@/lib/model/units';
import type { BrokerView, RuleContext, Sighting } from './rule';
import { hiddenQuotaTypes } from './throttle-visibility';
import { inBothTenses, measured, sourceOf } from './wording';

const DELAY_SOURCE = 'kafka.network:type=RequestMetrics,name=ThrottleTimeMs';

/** Signs that name no client. A percentile lingers, so it counts only where there is no mean. */
function signsOfThrottling({ id, now: { signals } }: BrokerView): Evidence[] {
  const sign = (label: string, value: number | null, format = formatMs, source = DELAY_SOURCE) =>
    measured(`${label} on broker ${id}`, value || null, format, { threshold: 'any', source });
  const delays = (['produce', 'fetchConsumer'] as const).flatMap((request) => {
    const mean = signals[`${request}ThrottleMeanMs`];
    const name = request === 'produce' ? 'Produce' : 'Fetch';
    return mean === null
      ? sign(`${name} delay (p99)`, signals[`${request}ThrottleP99Ms`])
      : sign(`${name} delay (mean)`, mean >= 0.005 ? mean : null);
  });
  const muted = signals.mutedConnections;
  return [...sign('Muted connections', muted, formatNumber, sourceOf('produceMuted')), ...delays];
}

/** The average lingers for a minute, so only a figure that moves shows new delays. */
function signsOfIpThrottling({ id, now, recent }: BrokerView): Evidence[] {
  const { ipThrottleMs } = now.signals;
  const moved = recent.some(({ signals }) => signals.ipThrottleMs !== ipThrottleMs);
  return measured(`Connection delay on broker ${id}`, (moved && ipThrottleMs) || null, formatMs, {
    threshold: 'any',
    source: sourceOf('ipThrottleTime'),
  });
}

function sightingOf(
  brokers: BrokerView[],
  signsOf: (broker: BrokerView) => Evidence[],
  { key, who, advice }: { key: string; who: (is: string) => string; advice: string },
): Sighting[] {
  const showing = brokers.filter((broker) => signsOf(broker).length > 0);
  const ids = showing.map(({ id }) => id);
  if (ids.length === 0) return [];
  return [
    {
      kind: 'client-throttled',
      key: `client-throttled:${key}`,
      severity: 'info',
      subject: ids.length === 1 ? { broker: ids[0] } : {},
      reach: { brokers: ids, topics: null },
      ...inBothTenses((t) => `${who(t('is', 'was'))} on ${formatBrokers(ids)}.`),
      evidence: showing.slice(0, 5).flatMap(signsOf),
      advice: [{ text: advice }],
    },
  ];
}

export function unnamedThrottling(context: RuleContext): Sighting[] {
  const hidden = context.brokers.filter(
    ({ now }) =>
      !now.clients.some(({ throttleMs }) => throttleMs) &&
      hiddenQuotaTypes(now, context).length > 0,
  );
  return [
    ...sightingOf(hidden, signsOfThrottling, {
      key: 'unnamed',
      who: (is) => `A client that the exporter does not name ${is} being throttled`,
      advice:
        'Add the rules from the Setup page to the exporter to see who it is. Until then, ask client teams for their produce-throttle-time-avg and fetch-throttle-time-avg.',
    }),
    ...sightingOf(context.brokers, signsOfIpThrottling, {
      key: 'ip',
      who: (is) => `An address ${is} held back by a connection_creation_rate quota`,
      advice:
        'Connections past an IP quota are held for up to a second, then closed. The Quotas page shows each address’s rate; have that client reuse its connections.',
    }),
  ];
}

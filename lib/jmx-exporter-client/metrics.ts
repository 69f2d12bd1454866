import { memoize } from 'es-toolkit';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { QuotaType } from '@/lib/model/quota';
import { REQUEST_TYPES } from '@/lib/model/requests';
import { QUOTA_ROWS } from '@/lib/model/signals';

export const METRICS = Object.keys(MBEANS) as Metric[];

/** The two per-client sensors of each quota type. */
export const QUOTA_SENSORS = (Object.keys(QUOTA_ROWS) as QuotaType[]).map((quotaType) => ({
  quotaType,
  ...QUOTA_ROWS[quotaType],
}));

export const CLIENT_METRICS: Metric[] = QUOTA_SENSORS.flatMap((pair) => [
  pair.usage,
  pair.throttle,
]);
/** Each delay, which is NaN while nothing is delayed, and a figure that the same bean always has. */
export const DELAYS: { delay: Metric; beside: Metric }[] = [
  ...QUOTA_SENSORS.map(({ throttle, usage }) => ({ delay: throttle, beside: usage })),
  { delay: 'acceptThrottleTime', beside: 'listenerAcceptRate' },
  { delay: 'ipThrottleTime', beside: 'listenerAcceptRate' },
];

export const MUTED_METRICS: Metric[] = ['produceMuted', 'fetchMuted', 'requestMuted'];

/** These only help to check a page, so one without them has no gap. */
export const CHECKING_METRICS: Metric[] = ['nodeStartMillis', 'uptimeMillis'];

export interface BeanParts {
  domain: string;
  type: string;
  /** Holds a `*` where the request's phase goes. */
  name: string | undefined;
  /** Further keys that single the bean out, such as `delayedOperation=Produce`. */
  fixedTags: Record<string, string>;
  attribute: string;
}

export const partsOf = memoize((metric: Metric): BeanParts => {
  const { objectName, attribute } = MBEANS[metric];
  const [domain = '', keys = ''] = objectName.split(':');
  const pairs = keys.split(',').map((pair) => pair.split('=') as [string, string]);
  const { type = '', name, ...fixedTags } = Object.fromEntries(pairs);
  return { domain, type, name, fixedTags, attribute };
});

/** JMX patterns that find the metric's beans, and few others. */
export function objectNamesOf(metric: Metric): string[] {
  const { objectName, tags } = MBEANS[metric];
  if (tags.includes('phase')) return REQUEST_TYPES.map((type) => `${objectName},request=${type}`);
  if (metric === 'nodeStartMillis') return [`${objectName},id=*`];
  if (tags.includes('ip') || tags.includes('listener'))
    return [[objectName, ...tags.map((tag) => `${tag}=*`)].join(',')];
  return [tags.length > 0 || MUTED_METRICS.includes(metric) ? `${objectName},*` : objectName];
}

/** Infinity becomes a number that JSON can hold. */
export const finite = (value: number): number =>
  Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));

/** NaN is Kafka's way to say "no samples". */
export const readingValue = (value: number): number | null =>
  Number.isNaN(value) ? null : finite(value);

import { MBEANS, type Metric, REQUEST_TYPES } from '@/lib/model/mbeans';

export const METRICS = Object.keys(MBEANS) as Metric[];

/** The two per-client sensors of each quota type. */
export const QUOTA_SENSORS = [
  { quotaType: 'produce', usage: 'produceByteRate', throttle: 'produceThrottleTime' },
  { quotaType: 'fetch', usage: 'fetchByteRate', throttle: 'fetchThrottleTime' },
  { quotaType: 'request', usage: 'requestThreadPercent', throttle: 'requestThrottleTime' },
  { quotaType: 'mutation', usage: 'mutationRate', throttle: 'mutationThrottleTime' },
] as const;

export const CLIENT_METRICS: Metric[] = QUOTA_SENSORS.flatMap((pair) => [
  pair.usage,
  pair.throttle,
]);
export const MUTED_METRICS: Metric[] = ['produceMuted', 'fetchMuted', 'requestMuted'];

export interface BeanParts {
  domain: string;
  type: string;
  /** Holds a `*` where the request's phase goes. */
  name: string | undefined;
  /** The further key that singles the bean out, such as `delayedOperation=Produce`. */
  fixedTag: [key: string, value: string] | undefined;
  attribute: string;
}

export function partsOf(metric: Metric): BeanParts {
  const { objectName, attribute } = MBEANS[metric];
  const [domain = '', keys = ''] = objectName.split(':');
  const pairs = keys.split(',').map((pair) => pair.split('=') as [string, string]);
  const { type = '', name, ...others } = Object.fromEntries(pairs);
  return { domain, type, name, fixedTag: Object.entries(others)[0], attribute };
}

/** JMX patterns that find the metric's beans, and few others. */
export function objectNamesOf(metric: Metric): string[] {
  const { objectName, tags } = MBEANS[metric];
  if (tags.includes('phase')) return REQUEST_TYPES.map((type) => `${objectName},request=${type}`);
  if (metric === 'ipConnectionRate') return [`${objectName},ip=*`];
  if (metric === 'ipThrottleTime') return [`${objectName},listener=*`];
  if (metric === 'networkWaitNanos') return [`${objectName},listener=*,networkProcessor=*`];
  return [tags.length > 0 || MUTED_METRICS.includes(metric) ? `${objectName},*` : objectName];
}

import type { Settings } from '@/lib/model/admin-snapshot';
import { QUOTA_KEYS, type QuotaEntity } from '@/lib/model/quota';
import type { Dialect } from '@/lib/model/scrape';
import { shellQuote } from '@/lib/text/shell-quote';
import { formatLimit } from '../limit-text';
import type { Limits } from './shell';

/** What shows that Strimzi runs a cluster, and the names of its Kafka resource where they show. */
export interface StrimziSign {
  sign: string;
  cluster: string | null;
  namespace: string | null;
}

const SERVICE =
  /(?:^|\.)([a-z0-9-]+)-kafka-(?:brokers|bootstrap)(?:\.([a-z0-9-]+)\.svc\b|(?::\d+)?$)/;
/** Strimzi gives these names to the listeners that it adds to every broker. */
const OWN_LISTENER = /\b(?:REPLICATION-9091|CONTROLPLANE-9090)\b/i;
const LISTENER_KEYS = ['inter.broker.listener.name', 'controller.listener.names', 'listeners'];

export function noticeStrimzi(
  hosts: string[],
  configs: Iterable<Settings>,
  nodes: { dialect: Dialect | null }[] = [],
): StrimziSign | null {
  const services = hosts.map((host) => SERVICE.exec(host)).filter((found) => found !== null);
  const [, cluster = null, namespace = null] = services.find((one) => one[2]) ?? services[0] ?? [];
  const place = { cluster, namespace };
  if (cluster) return { sign: 'the brokers’ host names', ...place };
  let hasOtherListeners = false;
  for (const settings of configs) {
    hasOtherListeners ||= LISTENER_KEYS.some((key) => settings[key]);
    if (LISTENER_KEYS.some((key) => OWN_LISTENER.test(settings[key] ?? '')))
      return { sign: 'the names of the brokers’ listeners', ...place };
    if (settings['client.quota.callback.class']?.startsWith('io.strimzi.'))
      return { sign: 'the brokers’ quota plugin', ...place };
  }
  // The reporter also runs elsewhere, which listeners of other names would show.
  const hasReporter = nodes.some(({ dialect }) => dialect === 'strimzi-reporter');
  return hasReporter && !hasOtherListeners ? { sign: 'its metrics reporter', ...place } : null;
}

const KUBERNETES_NAME =
  /^(?=.{1,253}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/;

/** A user with a certificate is `CN=` and the name of its KafkaUser. Null where none can have the name. */
export function kafkaUserName(user: string): string | null {
  const name = user.replace(/^CN=/, '');
  return KUBERNETES_NAME.test(name) ? name : null;
}

/** Null where a KafkaUser, or for the default user the Kafka resource, holds this entity's quotas. */
export function whyNoKafkaUser({ user, clientId, ip }: QuotaEntity): string | null {
  if (user === undefined || clientId !== undefined) {
    const kind = ip === undefined ? 'that names a client id' : 'for an address';
    return `A KafkaUser cannot hold a quota ${kind}, and Strimzi leaves those alone.`;
  }
  if (user === null || kafkaUserName(user)) return null;
  // The operator reduces such a name to its CN, and touches only the quotas of that.
  if (user.includes('CN=') && /(?<!\\)[,+]/.test(user))
    return 'A KafkaUser’s certificate name has only a CN, so none can stand for this user, and Strimzi leaves its quota alone.';
  return 'No KafkaUser can have this name, and Strimzi’s User Operator deletes the quota of a user without one. First make its STRIMZI_IGNORED_USERS_PATTERN match the name.';
}

const FIELDS: Record<string, string> = {
  [QUOTA_KEYS.produce]: 'producerByteRate',
  [QUOTA_KEYS.fetch]: 'consumerByteRate',
  [QUOTA_KEYS.request]: 'requestPercentage',
  [QUOTA_KEYS.mutation]: 'controllerMutationRate',
};
/** The CRD sets no maximum, but the operator reads these fields as Java integers. */
const LARGEST_INTEGER = 2 ** 31 - 1;

/** The nearest limit that the entity's resource can hold. */
export function strimziLimit({ user }: QuotaEntity, key: string, value: number): number {
  if (key === QUOTA_KEYS.mutation) return value;
  const isLong = user === null && key !== QUOTA_KEYS.request;
  return Math.min(Math.ceil(value), isLong ? Number.MAX_SAFE_INTEGER : LARGEST_INTEGER);
}

export const describeRounding = (entity: QuotaEntity, limits: Limits): string[] =>
  Object.entries(limits).flatMap(([key, value]) => {
    const held = value === null ? value : strimziLimit(entity, key, value);
    if (value === null || held === null || held === value) return [];
    return `Strimzi takes only whole numbers${held < value ? ` up to ${held}` : ''} here, so ${formatLimit(key, value)} becomes ${formatLimit(key, held)}.`;
  });

export const strimziQuotas = (entity: QuotaEntity, limits: Limits): Limits =>
  Object.fromEntries(
    Object.entries(limits).map(([key, value]) => [
      FIELDS[key] ?? key,
      value === null ? null : strimziLimit(entity, key, value),
    ]),
  );

/** A merge patch, which keeps the resource's other quotas, and removes one that is null. */
export function kubectlPatch(entity: QuotaEntity, limits: Limits, place: StrimziSign | null) {
  const quotas = strimziQuotas(entity, limits);
  const [resource, spec] = entity.user
    ? [`kafkauser ${kafkaUserName(entity.user)}`, { quotas }]
    : [`kafka ${place?.cluster ?? 'CLUSTER'}`, { kafka: { quotas: { type: 'kafka', ...quotas } } }];
  const namespace = place?.namespace ? ` -n ${shellQuote(place.namespace)}` : '';
  return `kubectl patch ${resource}${namespace} --type merge -p ${shellQuote(JSON.stringify({ spec }))}`;
}

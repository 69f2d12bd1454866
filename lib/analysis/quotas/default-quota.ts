import { compact, mapValues, uniqBy } from 'es-toolkit';
import type { Advice } from '@/lib/model/finding';
import { entityKey, QUOTA_KEYS, type Quota, type QuotaEntity } from '@/lib/model/quota';
import { formatByteRate, formatUsage } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { IS, joined, list, say, verb } from '@/lib/text/words';
import { remarkOnLimit } from '../capacity/fit/fit-text';
import { entityCommand, inSteps, withCommands, type QuotaSetup } from './commands';
import { roundLimitUp } from './recommend-limit';

type ByteQuotaType = 'produce' | 'fetch';

/** The most that one broker took in and sent out, from all clients together; null if not measured. */
export type BrokerPeaks = Record<ByteQuotaType, number | null>;

const PEAK_FACTOR = 4;
/** A cluster that was seen only while quiet must not get a default that bites. */
const SMALLEST_DEFAULT = 100 * 2 ** 20;
/** More threads than any broker has: this default is only there to turn the figures on. */
export const GENEROUS_REQUEST_PERCENTAGE = 100_000;

export const ENFORCEMENT =
  'A client-id quota is no enforcement: a client picks its own id, and an empty one escapes even the default. Only a quota on an authenticated user binds.';

const coversNewcomers = ({ entity: { user, clientId, ip } }: Quota) =>
  !user && !clientId && ip === undefined;

const hasDefault = (quotas: Quota[], key: string) =>
  quotas.some((quota) => quota.key === key && coversNewcomers(quota));

export const typesWithoutDefault = (quotas: Quota[]): ByteQuotaType[] =>
  (['produce', 'fetch'] as const).filter((type) => !hasDefault(quotas, QUOTA_KEYS[type]));

/** What advice on a default needs to know of the quotas. */
export function missingDefaults(quotas: Quota[]) {
  const entities = quotas.map(({ entity }) => entity);
  const clientRules = uniqBy(
    entities.filter(({ user, clientId }) => user === undefined && clientId),
    entityKey,
  );
  return {
    missing: typesWithoutDefault(quotas).map((type) => ({
      type,
      rules: quotas.filter(({ key }) => key === QUOTA_KEYS[type]).length,
    })),
    hasRequestDefault: hasDefault(quotas, QUOTA_KEYS.request),
    clientRules: { count: clientRules.length, first: clientRules.slice(0, 5) },
  };
}

export function describeMissingDefault({ missing }: Pick<Known, 'missing'>): Words {
  const types = (some: typeof missing) => some.map(({ type }) => type).join(' or ');
  const unseen = types(missing.filter(({ rules }) => rules === 0));
  const blind =
    unseen && say`, and Kafka ${verb('reports', 'reported')} no ${unseen} rate per client`;
  return say`No default ${types(missing)} quota ${IS} set, so nothing ${verb('limits', 'limited')} a new client${blind}.`;
}

const generousDefault = (type: ByteQuotaType, peak: number): number =>
  roundLimitUp(type, Math.max(SMALLEST_DEFAULT, PEAK_FACTOR * peak));

interface Known extends ReturnType<typeof missingDefaults> {
  peaks: BrokerPeaks;
  bootstrap: string | null;
  setup?: QuotaSetup;
}

/**
 * The default client is the weakest level, so no existing rule loses a client to it. Strimzi can
 * hold only the default user, which does as well where no rule of these keys is for a client id alone.
 */
export function defaultEntity(setup: QuotaSetup | undefined, keys: string[]): QuotaEntity {
  const isOutranked = ({ key, entity }: Quota) => keys.includes(key) && entity.user === undefined;
  return setup?.tool === 'strimzi' && !setup.quotas.some(isOutranked)
    ? { user: null }
    : { clientId: null };
}

interface ProposedDefault {
  type: ByteQuotaType | 'request';
  value: number;
  why: string;
  /** What the busiest broker carries already. */
  used: number;
}

function adviceOnDefaults(proposed: ProposedDefault[], { bootstrap, setup }: Known): Advice[] {
  const keyOf = ({ type }: ProposedDefault) => QUOTA_KEYS[type];
  const entity = defaultEntity(setup, proposed.map(keyOf));
  const each = entity.user === null ? 'user' : 'client id';
  const describe = ({ type, value, why, used }: ProposedDefault) =>
    compact([
      `Set a default ${type} quota of ${formatUsage(type, value)} for each ${each} on each broker, ${why}. It changes the limit of every client that has no ${type} quota now, and overrides no rule.`,
      remarkOnLimit(setup?.room, { key: QUOTA_KEYS[type], value }, used),
    ]);
  return inSteps(proposed, setup).map((step) => {
    const after = Object.fromEntries(step.map((one) => [keyOf(one), one.value]));
    const before = mapValues(after, () => null);
    const commands = entityCommand({ bootstrap, setup, entity, before, after });
    return withCommands(joined(step.flatMap(describe), ' '), commands);
  });
}

export function defaultQuotaAdvice(known: Known): Advice[] {
  const { peaks, missing } = known;
  const byteDefaults = missing.flatMap(({ type }): ProposedDefault[] => {
    const used = peaks[type];
    if (used === null) return [];
    const why = `at least ${PEAK_FACTOR} times the ${formatByteRate(used)} that the busiest broker was seen to handle in all`;
    return [{ type, value: generousDefault(type, used), why, used }];
  });
  const requestDefault: ProposedDefault = {
    type: 'request',
    value: GENEROUS_REQUEST_PERCENTAGE,
    why: 'to see who uses the brokers’ threads',
    used: 0,
  };
  return [
    {
      text: 'Without a quota of a kind, Kafka reports nothing per client for it. A default so generous that no one reaches it turns those figures on. It may be more than the cluster can carry: the quota plan has limits that protect it.',
    },
    ...missing
      .filter(({ type }) => peaks[type] === null)
      .map(({ type }) => ({
        text: `No default ${type} quota can be sized: the brokers’ throughput has not been measured.`,
      })),
    ...adviceOnDefaults(
      [...byteDefaults, ...(known.hasRequestDefault ? [] : [requestDefault])],
      known,
    ),
    { text: enforcementNote(known) },
  ];
}

function enforcementNote({ clientRules: { count, first } }: Known): Words {
  const names = list(first.map(named.entity), first.length, 'and', count);
  return say`${ENFORCEMENT} A default user quota, though, overrides every client-id quota${count > 0 ? say`, here that of ${names},` : ''} and hides the client ids.`;
}

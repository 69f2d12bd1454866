import { entityKey, type ClientIdentity, type Quota, type QuotaEntity } from '@/lib/model/quota';
import { indexQuotas, type MatchingRules } from './precedence';

/** Stands for any name that no rule mentions: such a client meets the fewest rules. */
const UNMENTIONED = '\0unmentioned';

export const isSameEntity = (a: QuotaEntity, b: QuotaEntity): boolean =>
  entityKey(a) === entityKey(b);

export const findQuota = (quotas: Quota[], key: string, entity: QuotaEntity): Quota | null =>
  quotas.find((quota) => quota.key === key && isSameEntity(quota.entity, entity)) ?? null;

/** The client with these names that is likeliest to escape every other rule. */
export const witness = (...named: QuotaEntity[]): ClientIdentity => ({
  user: named.find(({ user }) => user)?.user ?? UNMENTIONED,
  clientId: named.find(({ clientId }) => clientId)?.clientId ?? UNMENTIONED,
});

/** The real clients that may stand behind a series and could meet a rule for this entity. */
function witnessesBehind(tags: ClientIdentity, entity: QuotaEntity): ClientIdentity[] {
  const client = witness(tags, entity);
  if (tags.clientId) return [client];
  const withEmptyId = { ...client, clientId: null };
  return tags.user ? [client, withEmptyId] : [withEmptyId];
}

export interface Reached {
  /** The rule that it is under now. */
  before: Quota | null;
  /** The rule names a user or a client id that the series does not show. */
  uncertain: boolean;
}

interface RuleReach {
  /** Null for a series of which no client would fall under the rule. */
  ofSeries(tags: ClientIdentity): Reached | null;
  /** Rules that would lose clients to it; `entirely` if they would keep none. */
  overrides(): { quota: Quota; entirely: boolean }[];
  /** The stronger rule that would take every client first. */
  shadowedBy: Quota | null;
}

/** Whom a rule would govern, once set among these quotas. */
export function reachOfRule(quotas: Quota[], rule: Quota): RuleReach {
  const { key, entity } = rule;
  const others = quotas.filter((quota) => quota.key === key && !isSameEntity(quota.entity, entity));
  const [now, then] = [indexQuotas(quotas), indexQuotas([...others, rule])];
  const wins = (client: ClientIdentity) => then(key, client)[0] === rule;
  return {
    ofSeries(tags) {
      const client = witnessesBehind(tags, entity).find(wins);
      if (!client) return null;
      return {
        before: now(key, client)[0] ?? null,
        uncertain:
          Boolean(entity.user && !tags.user) ||
          (entity.clientId !== undefined && !tags.clientId) ||
          (Boolean(tags.user) && client.clientId === null),
      };
    },
    overrides: () =>
      others
        .filter((quota) => {
          const client = witness(quota.entity, entity);
          return [client, { ...client, clientId: null }].some(
            (real) => now(key, real)[0] === quota && wins(real),
          );
        })
        .map((quota) => ({ quota, entirely: shadowOf(then, quota) !== null })),
    shadowedBy: shadowOf(then, rule),
  };
}

/** The stronger rule that takes every client of this one. A user rule always keeps the empty id. */
export function shadowOf(matching: MatchingRules, quota: Quota): Quota | null {
  if (quota.entity.clientId === undefined) return null;
  const [winner = null] = matching(quota.key, witness(quota.entity));
  return winner === quota ? null : winner;
}

import {
  entityKey,
  QUOTA_KEYS,
  type ClientIdentity,
  type ClientSeries,
  type Quota,
  type QuotaEntity,
} from '@/lib/model/quota';
import { groupBy } from '../group-by';

/** Kafka's name for the user of a connection that does not authenticate. */
export const ANONYMOUS = 'ANONYMOUS';

type Match = 'named' | 'default';

/** Strongest first. */
const LEVELS: readonly { user?: Match; clientId?: Match }[] = [
  { user: 'named', clientId: 'named' },
  { user: 'named', clientId: 'default' },
  { user: 'named' },
  { user: 'default', clientId: 'named' },
  { user: 'default', clientId: 'default' },
  { user: 'default' },
  { clientId: 'named' },
  { clientId: 'default' },
];

export interface Resolution {
  winner: Quota | null;
  /** Rules that match too but lose, strongest first. */
  hidden: Quota[];
  /** The tags under which the broker counts the client: all who have the same share one limit. */
  allowance: ClientIdentity | null;
}

const matchOf = (part: string | null | undefined): Match | undefined => {
  if (part === undefined) return undefined;
  return part === null ? 'default' : 'named';
};

/** From 1, the strongest, to 8; null for an IP quota. */
export function rankOf(entity: QuotaEntity): number | null {
  const index = LEVELS.findIndex(
    (level) => level.user === matchOf(entity.user) && level.clientId === matchOf(entity.clientId),
  );
  return index < 0 ? null : index + 1;
}

/** The entities that match, strongest first. Kafka skips each level that needs an empty name. */
export function matchingEntities({ user, clientId }: ClientIdentity): QuotaEntity[] {
  return LEVELS.filter((level) => (user || !level.user) && (clientId || !level.clientId)).map(
    (level) => ({
      ...(level.user && { user: level.user === 'named' ? user : null }),
      ...(level.clientId && { clientId: level.clientId === 'named' ? clientId : null }),
    }),
  );
}

/** The tags under which a rule for this entity counts a client. */
const allowanceUnder = (entity: QuotaEntity, client: ClientIdentity): ClientIdentity => ({
  user: entity.user === undefined ? null : client.user,
  clientId: entity.clientId === undefined ? null : client.clientId,
});

/** The narrowest entity that governs exactly the clients counted under these tags. */
export const entityOfTags = ({ user, clientId }: ClientIdentity): QuotaEntity => ({
  ...(user && { user }),
  ...(clientId && { clientId }),
});

export type MatchingRules = (key: string, client: ClientIdentity) => Quota[];

/** Indexes quotas, to list those that match the known parts of an identity, strongest first. */
export function indexQuotas(quotas: Quota[]): MatchingRules {
  const index = new Map(quotas.map((quota) => [quota.key + entityKey(quota.entity), quota]));
  return (key, client) =>
    matchingEntities(client).flatMap((entity) => index.get(key + entityKey(entity)) ?? []);
}

/**
 * Resolves a real client, for which no user means an unauthenticated one and no client id an empty
 * one. The tags of a series mean something else: use `createLimitLookup` for those.
 */
export function resolveQuota(quotas: Quota[], key: string, client: ClientIdentity): Resolution {
  const real = { user: client.user || ANONYMOUS, clientId: client.clientId };
  const [winner = null, ...hidden] = indexQuotas(quotas)(key, real);
  return { winner, hidden, allowance: winner && allowanceUnder(winner.entity, real) };
}

/** Like the broker, this takes a sensor's limit only from rules with the same parts as its tags. */
export const hasPartsOf = (entity: QuotaEntity, tags: ClientIdentity): boolean =>
  (entity.user !== undefined) === Boolean(tags.user) &&
  (entity.clientId !== undefined) === Boolean(tags.clientId);

/** A tag is matched by its name and then by the default, and a missing one only by rules without that part. */
const partsFor = (tag: string | null) => (tag ? [tag, null] : [undefined]);

/** The strongest rule with the same parts as a series' tags. It is asked for each of thousands. */
export function createLimitLookup(quotas: Quota[]): (series: ClientSeries) => Quota | null {
  const ofClients = quotas.filter(({ entity }) => entity.ip === undefined && rankOf(entity));
  const byUser = groupBy(ofClients, ({ entity }) => entity.user);
  const index = new Map(
    [...byUser].map(([user, own]) => [user, groupBy(own, ({ entity }) => entity.clientId)]),
  );
  return (series) => {
    const key = QUOTA_KEYS[series.quotaType];
    for (const user of partsFor(series.user)) {
      for (const clientId of partsFor(series.clientId)) {
        const rules = index.get(user)?.get(clientId);
        const rule = rules?.findLast((each) => each.key === key);
        if (rule) return rule;
      }
    }
    return null;
  };
}

import type { ClientSummary } from '@/lib/model/history';
import type { ClientIdentity, Quota, QuotaEntity } from '@/lib/model/quota';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { wasActive } from './client-usage';
import { quotaTypeOf } from './limit-text';
import { reachOfRule } from './reach';
import { peakOf } from './recommend-limit';

/** Stored series that would draw on one limit. */
export interface Allowance {
  label: Words;
  members: ClientSummary[];
  /** Set where the series do not show who would share it, so that the worst case is taken. */
  assumption: Words | null;
  /** The members' peaks are added, as if they fell together. */
  brokers: { brokerId: number; peakUsage: number | null; throttledSeconds: number }[];
  peakUsage: number;
}

function assumptionOf({ entity }: Quota, members: ClientSummary[], uncertain: boolean) {
  if (entity.user !== undefined && members.some(({ user }) => !user)) {
    return say`Kafka did not record their users, so this supposes that all connect as ${entity.user === null ? 'one user, as they do without authentication' : named.user(entity.user)}.`;
  }
  if (entity.clientId !== undefined && members.some(({ clientId }) => !clientId)) {
    return 'Kafka did not record this user’s client ids, so this supposes that one client sent everything.';
  }
  if (uncertain)
    return 'Only this user’s clients with an empty id would fall under the rule. This supposes that they sent everything.';
  return entity.clientId !== undefined && members.some(({ grouped }) => grouped)
    ? 'Many quiet clients were stored as one, so this supposes that one of them sent everything.'
    : null;
}

export function addByBroker(members: ClientSummary[]): Allowance['brokers'] {
  const sums = new Map<number, Allowance['brokers'][number]>();
  for (const { brokerId, peakUsage, throttledSeconds } of members.flatMap((m) => m.brokers)) {
    const sum = sums.get(brokerId) ?? { brokerId, peakUsage: null, throttledSeconds: 0 };
    if (peakUsage !== null) sum.peakUsage = (sum.peakUsage ?? 0) + peakUsage;
    sum.throttledSeconds = Math.max(sum.throttledSeconds, throttledSeconds);
    sums.set(brokerId, sum);
  }
  return [...sums.values()];
}

function labelOf({ entity }: Quota, tags: ClientIdentity): Words {
  if (entity.user === undefined || tags.user) return named.client(tags);
  return tags.clientId
    ? named.client({ clientId: tags.clientId })
    : 'the clients whose user is unknown';
}

/** The named parts of an entity that no series carries. */
export const unseenParts = (
  { user, clientId }: QuotaEntity,
  seen: ClientIdentity[],
): QuotaEntity => ({
  ...(user && !seen.some((tags) => tags.user === user) && { user }),
  ...(clientId && !seen.some((tags) => tags.clientId === clientId) && { clientId }),
});

/** A series that carries none of the names in a rule may be anyone's, so it is never counted as theirs. */
const carriesAName = ({ user, clientId }: QuotaEntity, tags: ClientIdentity) =>
  !(user || clientId) ||
  Boolean(user && tags.user === user) ||
  Boolean(clientId && tags.clientId === clientId);

/** Regroups stored series as the broker would count them under this rule, busiest first. */
export function allowancesUnder(quotas: Quota[], rule: Quota, seen: ClientSummary[]): Allowance[] {
  const { entity } = rule;
  if (Object.keys(unseenParts(entity, seen)).length > 0) return [];
  const reach = reachOfRule(quotas, rule);
  const groups = new Map<
    string,
    { tags: ClientIdentity; members: ClientSummary[]; uncertain: boolean }
  >();
  for (const series of seen) {
    const reached =
      series.quotaType === quotaTypeOf(rule.key) &&
      wasActive(series) &&
      carriesAName(entity, series) &&
      reach.ofSeries(series);
    if (!reached) continue;
    const tags = {
      user: entity.user === undefined ? null : (entity.user ?? series.user),
      clientId: entity.clientId === undefined ? null : (entity.clientId ?? series.clientId),
    };
    const group = groups.get(JSON.stringify(tags)) ?? { tags, members: [], uncertain: false };
    group.members.push(series);
    group.uncertain ||= reached.uncertain;
    groups.set(JSON.stringify(tags), group);
  }
  return [...groups.values()]
    .map(({ tags, members, uncertain }) => {
      const brokers = addByBroker(members);
      const assumption = assumptionOf(rule, members, uncertain);
      return {
        label: labelOf(rule, tags),
        members,
        assumption,
        brokers,
        peakUsage: peakOf(brokers) ?? 0,
      };
    })
    .sort((a, b) => b.peakUsage - a.peakUsage);
}

import { uniq } from 'es-toolkit';
import type { ClientSummary } from '@/lib/model/history';
import {
  QUOTA_KEYS,
  type Quota,
  type QuotaEntity,
  type QuotaTool,
  type QuotaType,
} from '@/lib/model/quota';
import { ownerOf, type Team } from '@/lib/model/teams';
import { named } from '@/lib/text/named';
import { groupBy } from '../../group-by';
import { addByBroker, type Allowance } from '../allowances';
import { wasThrottled } from '../client-usage';
import { ANONYMOUS, entityOfTags, hasPartsOf, indexQuotas, rankOf } from '../precedence';
import { witness } from '../reach';
import { peakOf } from '../recommend-limit';

/** The clients that one rule of the plan would hold to one limit. */
export interface PlanAllowance extends Allowance {
  entity: QuotaEntity;
  quotaType: QuotaType;
  team: string | null;
  /** The rule that it is under now. */
  present: Quota | null;
}

const DEFAULT_PAIR_RANK = 5;

/** Threads are planned only for a client that was short of them: their use says little about what is fair. */
const isPlanned = ({ quotaType, brokers }: ClientSummary) =>
  quotaType === 'produce' ||
  quotaType === 'fetch' ||
  (quotaType === 'request' && wasThrottled({ brokers }));

interface Known {
  quotas: Quota[];
  seen: ClientSummary[];
  teams: Team[];
  tool: QuotaTool;
}

/**
 * An allowance for each series, as the brokers count them today, so that no rule of the plan takes
 * clients from another. `unnamed` and `regrouped` are the series that get none.
 */
export function planAllowances({ quotas, seen, teams, tool }: Known) {
  const matching = indexQuotas(quotas);
  const ruleOf = (series: ClientSummary) =>
    matching(QUOTA_KEYS[series.quotaType], witness(series))[0] ?? null;
  const isCountedSo = (series: ClientSummary) => {
    const rule = ruleOf(series);
    if (rule) return hasPartsOf(rule.entity, series);
    const key = QUOTA_KEYS[series.quotaType];
    return !series.user || quotas.every((one) => one.key !== key || hasPartsOf(one.entity, series));
  };
  const allowanceOf = (entity: QuotaEntity, members: [ClientSummary, ...ClientSummary[]]) => {
    const brokers = addByBroker(members);
    return {
      entity,
      quotaType: members[0].quotaType,
      team: ownerOf.client(teams, members[0]),
      present: ruleOf(members[0]),
      label: named.client(entity),
      members,
      assumption: null,
      brokers,
      peakUsage: peakOf(brokers) ?? 0,
    } satisfies PlanAllowance;
  };
  /** Neither tool can name a pair, but a user's rule outranks the default for pairs. */
  const canShareUser = (members: ClientSummary[]) =>
    tool !== 'shell' &&
    uniq(members.map((series) => ownerOf.client(teams, series))).length === 1 &&
    members.every((series) => {
      const rule = ruleOf(series);
      const isUnderDefault = rule !== null && rankOf(rule.entity) === DEFAULT_PAIR_RANK;
      return series.user && series.user !== ANONYMOUS && isUnderDefault && !series.grouped;
    });

  const planned = seen.filter(isPlanned);
  const hasName = ({ user, clientId, grouped }: ClientSummary) => !grouped && (user || clientId);
  const current = planned.filter((series) => !hasName(series) || isCountedSo(series));
  const byUser = groupBy(current, ({ quotaType, user }) => JSON.stringify([quotaType, user]));
  const allowances = [...byUser.values()].flatMap((members): PlanAllowance[] =>
    members[0].quotaType !== 'request' && canShareUser(members)
      ? [allowanceOf({ user: members[0].user }, members)]
      : members.filter(hasName).map((series) => allowanceOf(entityOfTags(series), [series])),
  );
  return {
    allowances,
    unnamed: planned.filter((series) => !hasName(series)).length,
    regrouped: planned.length - current.length,
  };
}

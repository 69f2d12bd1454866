import { compact, sumBy } from 'es-toolkit';
import { longestMeasuredSeconds, wasThrottled } from '@/lib/analysis/quotas/client-usage';
import { quotaTypeOf } from '@/lib/analysis/quotas/limit-text';
import { planAllowances, type PlanAllowance } from '@/lib/analysis/quotas/plan/plan-allowances';
import { planFile } from '@/lib/analysis/quotas/plan/plan-file';
import {
  limitsByTeam,
  planCaveats,
  remarkOnPlan,
  summarisePlan,
} from '@/lib/analysis/quotas/plan/plan-text';
import { PLAN_CHANGES, planLimit, type PlannedLimit } from '@/lib/analysis/quotas/plan/quota-plan';
import { replayAllowance } from '@/lib/analysis/quotas/what-if';
import { entityKey, type QuotaTool } from '@/lib/model/quota';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatUtc } from '@/lib/model/units';
import { loadUnmeasuredBrokers } from './brokers';
import { requireQuotaFacts, type QuotaFacts } from './quota-facts';
import { loadUsage, MOST_LINES } from './quota-what-if';
import { refuseMembers, type ClusterScope } from './scope';

export interface PlanRequest {
  /** By default the cluster's. */
  tool?: QuotaTool;
  headroomPercent: number;
}

interface Entry {
  allowance: PlanAllowance;
  planned: PlannedLimit;
}

/** Replays those whose peak is over their planned limit. Past what one replay may read, the peak alone tells. */
async function withReplays(scope: ClusterScope, facts: QuotaFacts, entries: Entry[]) {
  let lines = 0;
  const chosen = entries.filter(
    ({ allowance, planned }) =>
      planned.wouldBeThrottled &&
      (lines += sumBy(allowance.members, ({ brokers }) => brokers.length)) <= MOST_LINES,
  );
  const allowances = chosen.map(({ allowance }) => allowance);
  const history = chosen.length > 0 && (await loadUsage(scope, allowances));
  return entries.map((entry): PlannedLimit => {
    const { allowance, planned } = entry;
    if (!history || planned.limit === null || !chosen.includes(entry)) return planned;
    const replay = replayAllowance(allowance, history, planned.limit, facts.windowOf(planned.key));
    // A peak that the replay's steps smooth away still bites, for a time that is not known.
    return { ...planned, wouldBeThrottledSeconds: Math.ceil(replay.throttledSeconds) || null };
  });
}

const mostPressingFirst = (a: PlannedLimit, b: PlannedLimit) =>
  Number(b.wouldBeThrottled ?? false) - Number(a.wouldBeThrottled ?? false) ||
  PLAN_CHANGES.indexOf(a.change) - PLAN_CHANGES.indexOf(b.change) ||
  b.peakUsage - a.peakUsage;

/** By name, so that two plans can be compared line by line. */
const inFileOrder = (limits: PlannedLimit[]) => {
  const nameOf = ({ team, entity, key }: PlannedLimit) =>
    `${team ?? '~'} ${entityKey(entity)}${key}`;
  return limits.toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
};

/** A limit for every client from its peaks in the range, against the quotas as they are now. */
export async function loadQuotaPlan(scope: ClusterScope, request: PlanRequest) {
  refuseMembers(scope, 'The quota plan');
  const { cluster, range, teams } = scope;
  const [facts, unmeasuredBrokers] = await Promise.all([
    requireQuotaFacts(scope),
    loadUnmeasuredBrokers(scope),
  ]);
  const { presentQuotas: quotas, seen, setup, bootstrap } = facts;
  const { headroomPercent, tool = setup.tool ?? 'shell' } = request;
  const { allowances, ...leftOut } = planAllowances({ quotas, seen, teams, tool });
  const planFacts = {
    ...facts,
    tool,
    headroomPercent,
    unmeasuredBrokers,
    expectedClients: cluster.diagnosis.expected.clients,
    throttled: seen.filter(wasThrottled),
    room: setup.room,
  };
  const entries = allowances.map((allowance) => ({
    allowance,
    planned: planLimit(allowance, planFacts),
  }));
  const limits = (await withReplays(scope, facts, entries)).sort(mostPressingFirst);

  const inUse = new Set(allowances.map(({ present }) => present));
  const measuredSeconds = longestMeasuredSeconds(seen);
  const caveats = planCaveats({
    ...leftOut,
    tool,
    limits,
    measuredMs: measuredSeconds * SECOND_MS,
    unusedRules: quotas.filter(
      (rule) =>
        (quotaTypeOf(rule.key) === 'produce' || quotaTypeOf(rule.key) === 'fetch') &&
        (rule.entity.user ?? rule.entity.clientId) &&
        !inUse.has(rule),
    ).length,
    unmeasuredTypes: ['produce', 'fetch'].filter((type) =>
      seen.every(({ quotaType }) => quotaType !== type),
    ),
  });
  const [summary, tooMuch] = [summarisePlan(limits), remarkOnPlan(limits, setup.room)];
  const title = `Quota plan for ${cluster.name}, from the peaks between ${formatUtc(range.from)} and ${formatUtc(range.to)}. Limits are for each broker.`;
  const preface = compact([title, summary, tooMuch, ...facts.warnings, ...caveats]);
  return {
    ...range,
    tool,
    headroomPercent,
    measuredSeconds,
    summary,
    tooMuch,
    limits,
    teams: limitsByTeam(
      limits,
      teams.map(({ name }) => name),
    ),
    caveats,
    warnings: facts.warnings,
    code: planFile(preface, inFileOrder(limits), {
      tool,
      bootstrap,
      teams,
      setup: { ...setup, quotas },
    }),
  };
}

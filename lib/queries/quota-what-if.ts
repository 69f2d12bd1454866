import { compact, maxBy, sumBy } from 'es-toolkit';
import { addressesUnder } from '@/lib/analysis/quotas/addresses';
import { allowancesUnder, type Allowance } from '@/lib/analysis/quotas/allowances';
import { describeBurst, describeWindow, formatBurstAllowance } from '@/lib/analysis/quotas/burst';
import { clusterCeiling, quotaTypeOf } from '@/lib/analysis/quotas/limit-text';
import type { Proposal } from '@/lib/analysis/quotas/proposal';
import { planQuotaEdit } from '@/lib/analysis/quotas/quota-edit';
import {
  isHeldByAnother,
  recommendConnectionRate,
  recommendForAll,
} from '@/lib/analysis/quotas/recommend-limit';
import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import { replayAllowance } from '@/lib/analysis/quotas/what-if';
import { describeUnseen, summariseWhatIf, whatIfCaveats } from '@/lib/analysis/quotas/what-if-text';
import { namesAnyone, type QuotaType } from '@/lib/model/quota';
import { named } from '@/lib/text/named';
import { joined } from '@/lib/text/words';
import { refuseMembers, type ClusterScope } from './scope';
import type { QuotaFacts } from './quota-facts';

/** One replay reads no more than this, so that a default over thousands of clients stays quick. */
export const MOST_LINES = 2000;
const MOST_VALUES = 120_000;
const MOST_POINTS = 1500;

export async function loadWhatIf(view: ClusterScope, facts: QuotaFacts, proposal: Proposal) {
  const { entity, key, burstBytes } = proposal;
  if (!namesAnyone(entity)) refuseMembers(view, 'A default quota');
  const quotaType = quotaTypeOf(key);
  const { value, ...outcome } = quotaType
    ? await replayClients(view, facts, proposal, quotaType)
    : await compareAddresses(view, facts, proposal);
  const unseen =
    entity.ip && outcome.results.length === 0
      ? `Cannot tell: the address ${entity.ip} was not seen in this range.`
      : describeUnseen(entity, facts.seen);
  const window = facts.windowOf(key);
  const stepMs = outcome.axis?.stepMs ?? null;
  const used = outcome.results[0]?.peakUsage ?? 0;
  const known = { ...facts, quotas: facts.presentQuotas };
  const plan = value === null ? null : planQuotaEdit({ entity, key, value }, known, used);
  const replayed = unseen ?? summariseWhatIf(key, value, outcome.results);
  return {
    ...outcome,
    entity,
    key,
    summary: joined(compact([replayed, plan?.tooMuch]), ' '),
    caveats: whatIfCaveats({ ...outcome, key, value, window, stepMs }),
    /** Null where no limit was given and none can be recommended. */
    limit:
      value === null || !plan
        ? null
        : {
            value,
            ceiling: clusterCeiling(key, value, facts.liveBrokers),
            window: describeWindow(window),
            burstAllowance: formatBurstAllowance(key, value, window),
            burst: burstBytes === null ? null : describeBurst(burstBytes, value, window),
            plan,
          },
  };
}

export type WhatIf = Awaited<ReturnType<typeof loadWhatIf>>;

/** A replay takes a step as measured throughout, so a range that is mostly empty is cut to its usage. */
export async function loadUsage({ store, cluster, range }: ClusterScope, allowances: Allowance[]) {
  const series = allowances.flatMap(({ members }) => members);
  const lines = sumBy(series, ({ brokers }) => brokers.length);
  const options = { series, points: Math.min(MOST_POINTS, Math.floor(MOST_VALUES / lines)) };
  const whole = await store.clientSeries(cluster.id, range, options);
  const used = whole.times.filter((_, step) =>
    whole.lines.some(({ usage }) => usage[step] != null),
  );
  const from = Math.max(range.from, used[0] ?? range.from);
  const to = Math.min(range.to, (used.at(-1) ?? range.to) + whole.stepMs);
  const isMostlyEmpty = to > from && to - from < (range.to - range.from) / 2;
  return isMostlyEmpty ? store.clientSeries(cluster.id, { from, to }, options) : whole;
}

async function replayClients(
  scope: ClusterScope,
  facts: QuotaFacts,
  { entity, key, value: given }: Proposal,
  quotaType: QuotaType,
) {
  const allowances = allowancesUnder(
    facts.presentQuotas,
    { entity, key, value: given ?? 1 },
    facts.seen,
  );
  const limitOf = createLimitLookup(facts.presentQuotas);
  const throttled = facts.seen.filter(({ brokers }) =>
    brokers.some((on) => on.throttledSeconds > 0),
  );
  const recommendation = recommendForAll(
    allowances.map(({ brokers, members: [first, ...others] }) => {
      const only = others.length === 0 ? first : undefined;
      return {
        quotaType,
        brokers,
        limit: only ? (limitOf(only)?.value ?? null) : null,
        throttling: only ? facts.throttlingOf(only) : null,
        heldByAnother: only && isHeldByAnother(only, throttled),
      };
    }),
  );
  const value = given ?? recommendation?.value ?? null;
  if (value === null) return { value, recommendation, results: [], axis: null };

  const chosen = chooseToReplay(allowances, value);
  const history = chosen.length > 0 ? await loadUsage(scope, chosen) : null;
  const results = allowances.map((allowance) => {
    const { label, assumption, peakUsage, members, brokers } = allowance;
    const replay =
      history && chosen.includes(allowance)
        ? replayAllowance(allowance, history, value, facts.windowOf(key))
        : null;
    return {
      label,
      assumption,
      peakUsage,
      members: members.map(named.client),
      throttled: replay ? replay.throttledSeconds > 0 : peakUsage > value,
      wasThrottled: brokers.some(({ throttledSeconds }) => throttledSeconds > 0),
      batch: maxBy(
        compact(members.map((one) => facts.throttlingOf(one)?.batch)),
        ({ bytes }) => bytes,
      ),
      replay,
    };
  });
  const axis = history && { times: history.times, stepMs: history.stepMs };
  return { value, recommendation, results, axis };
}

/** A peak under the limit needs no replay, but the busiest is always drawn. */
function chooseToReplay(allowances: Allowance[], limit: number) {
  let lines = 0;
  return allowances.filter(({ peakUsage, members }, index) => {
    const own = members.reduce((count, { brokers }) => count + brokers.length, 0);
    if ((index > 0 && peakUsage <= limit) || lines + own > MOST_LINES) return false;
    lines += own;
    return true;
  });
}

async function compareAddresses(
  { store, cluster, range }: ClusterScope,
  { presentQuotas }: QuotaFacts,
  { entity, key, value: given }: Proposal,
) {
  const seen = await store.addressSummaries(cluster.id, range);
  const addresses = addressesUnder(presentQuotas, { entity, key, value: given ?? 1 }, seen);
  const recommendation = recommendConnectionRate(addresses[0]?.peakConnectionsPerSec ?? 0);
  const value = given ?? recommendation?.value ?? null;
  const results = addresses.map(({ ip, peakConnectionsPerSec }) => ({
    label: ip,
    assumption: null,
    peakUsage: peakConnectionsPerSec,
    members: [ip],
    throttled: value !== null && peakConnectionsPerSec > value,
    wasThrottled: false,
    batch: undefined,
    replay: null,
  }));
  return { value, recommendation, results, axis: null };
}

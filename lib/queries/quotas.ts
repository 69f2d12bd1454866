import {
  defaultQuotaAdvice,
  describeMissingDefault,
  missingDefaults,
  typesWithoutDefault,
} from '@/lib/analysis/quotas/default-quota';
import { withUndo } from '@/lib/analysis/quotas/quota-edit';
import { overviewOfQuotas } from '@/lib/analysis/quotas/quota-overview';
import { DAY_MS } from '@/lib/model/time-range';
import type { ClusterScope } from './scope';
import { loadPresentQuotas, type QuotaFacts } from './quota-facts';

const PEAK_SPAN_MS = 7 * DAY_MS;

export async function loadQuotaOverview(
  { store, cluster, range }: ClusterScope,
  facts: QuotaFacts,
) {
  const { quotas, seen, liveBrokers } = facts;
  const addresses = await store.addressSummaries(cluster.id, range);
  return overviewOfQuotas(quotas, { clients: seen, addresses, liveBrokers });
}

/** Edits are few, so this goes back past the start of the range. Newest first. */
export async function loadQuotaHistory(scope: ClusterScope) {
  const { history, bootstrap, setup } = await loadPresentQuotas(scope);
  return withUndo(history, bootstrap, setup)
    .filter(({ at }) => at <= scope.range.to)
    .sort((a, b) => b.at - a.at);
}

/** Sized from the last week, however short the range. Null where no default is wanting. */
export async function loadMissingDefault(
  { store, cluster, range, role }: ClusterScope,
  facts: QuotaFacts,
) {
  // Its advice weighs every team's rules.
  if (role === 'member') return null;
  const { presentQuotas: quotas, bootstrap, setup, hasPlugin } = facts;
  if (hasPlugin || typesWithoutDefault(quotas).length === 0) return null;
  const to = cluster.lastPollAt ?? range.to;
  const brokers = await store.brokerSummaries(cluster.id, { from: to - PEAK_SPAN_MS, to });
  const peak = (signal: 'bytesInPerSec' | 'bytesOutPerSec') => {
    const rates = brokers.flatMap(({ highest }) => highest[signal] ?? []);
    return rates.length > 0 ? Math.max(...rates) : null;
  };
  const peaks = { produce: peak('bytesInPerSec'), fetch: peak('bytesOutPerSec') };
  const missing = { ...missingDefaults(quotas), peaks, bootstrap, setup };
  return { summary: describeMissingDefault(missing), advice: defaultQuotaAdvice(missing) };
}

import {
  defaultQuotaAdvice,
  describeMissingDefault,
  typesWithoutDefault,
} from '@/lib/analysis/quotas/default-quota';
import { overviewOfQuotas } from '@/lib/analysis/quotas/quota-overview';
import { DAY_MS } from '@/lib/model/time-range';
import type { QuotaFacts, QuotaView } from './quota-facts';

const PEAK_SPAN_MS = 7 * DAY_MS;

/** The quotas at the end of the range, and every edit up to then, newest first. */
export async function loadQuotaList({ store, cluster, range }: QuotaView, facts: QuotaFacts) {
  const [addresses, changes] = await Promise.all([
    store.addressSummaries(cluster.id, range),
    store.quotaChanges(cluster.id, { from: 0, to: range.to }),
  ]);
  const { quotas, seen, liveBrokers } = facts;
  return {
    quotas: overviewOfQuotas(quotas, { clients: seen, addresses, liveBrokers }),
    changes: changes.toSorted((a, b) => b.at - a.at),
  };
}

/** Sized from the last week, however short the range. Null where no default is wanting. */
export async function loadMissingDefault({ store, cluster, range }: QuotaView, facts: QuotaFacts) {
  const { presentQuotas: quotas, bootstrap, hasPlugin } = facts;
  if (hasPlugin || typesWithoutDefault(quotas).length === 0) return null;
  const to = cluster.lastPollAt ?? range.to;
  const brokers = await store.brokerSummaries(cluster.id, { from: to - PEAK_SPAN_MS, to });
  const peak = (signal: 'bytesInPerSec' | 'bytesOutPerSec') => {
    const rates = brokers.flatMap(({ highest }) => highest[signal] ?? []);
    return rates.length > 0 ? Math.max(...rates) : null;
  };
  const peaks = { produce: peak('bytesInPerSec'), fetch: peak('bytesOutPerSec') };
  return {
    summary: describeMissingDefault(quotas),
    advice: defaultQuotaAdvice({ quotas, peaks, bootstrap }),
  };
}

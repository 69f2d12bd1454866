import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import type { ClientSeriesTotal } from '@/lib/model/history';
import type { ClientSeries, Quota } from '@/lib/model/quota';
import { ownerOf } from '@/lib/model/teams';
import { isExpectedClient } from '@/lib/analysis/expected';
import type { ClusterScope } from './scope';

function toClientRow(
  total: ClientSeriesTotal,
  limit: Quota | null,
  { cluster, teams }: ClusterScope,
) {
  const { quotaType, throttledOn, meanUsage, peakUsage } = total;
  // Spelled out, as spreading makes each of 20,000 rows several times slower to build and to read.
  return {
    clientId: total.clientId,
    user: total.user,
    quotaType,
    grouped: total.grouped,
    expected: isExpectedClient(total, cluster.diagnosis.expected.clients),
    throttled: throttledOn.length > 0,
    measuredOn: total.measuredOn,
    throttledOn,
    throttledSeconds: total.throttledSeconds,
    peakThrottleMs: total.peakThrottleMs,
    bytesPerSec: quotaType === 'produce' || quotaType === 'fetch' ? meanUsage : null,
    meanUsage,
    peakUsage,
    quota: limit?.value ?? null,
    peakShare: limit && peakUsage !== null ? peakUsage / limit.value : null,
    team: ownerOf.client(teams, total),
  };
}

export type ClientRow = ReturnType<typeof toClientRow>;

/** Longest throttled first, then nearest to the limit. A part of `identity` that is left out matches any. */
export async function loadClients(
  scope: ClusterScope,
  identity: Partial<ClientSeries> = {},
): Promise<ClientRow[]> {
  const { store, cluster, range } = scope;
  const [totals, quotas] = await Promise.all([
    store.clientTotals(cluster.id, range, identity),
    store.quotasAt(cluster.id, range.to),
  ]);
  const limitOf = createLimitLookup(quotas ?? []);
  const nameOf = ({ clientId, user, quotaType }: ClientRow) => `${clientId} ${user} ${quotaType}`;
  return totals
    .map((total) => toClientRow(total, limitOf(total), scope))
    .sort(
      (a, b) =>
        b.throttledSeconds - a.throttledSeconds ||
        (b.peakShare ?? 0) - (a.peakShare ?? 0) ||
        (b.bytesPerSec ?? 0) - (a.bytesPerSec ?? 0) ||
        (nameOf(a) < nameOf(b) ? -1 : 1),
    );
}

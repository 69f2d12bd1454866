import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import type { ClientSummary } from '@/lib/model/history';
import type { ClientIdentity, Quota } from '@/lib/model/quota';
import { ownerOf, type WithTeam } from '@/lib/model/teams';
import { isExpectedClient } from '@/lib/analysis/expected';
import type { ClusterScope } from './scope';

const present = (values: (number | null)[]) => values.filter((value) => value !== null);

function largest(values: (number | null)[]): number | null {
  const known = present(values);
  return known.length > 0 ? Math.max(...known) : null;
}

/** Over the time for which the client was seen, so that one which moved between brokers counts once. */
function clusterWideUsage({ brokers }: ClientSummary): number | null {
  const measured = brokers.filter(({ meanUsage }) => meanUsage !== null);
  const seconds = largest(measured.map(({ measuredSeconds }) => measuredSeconds));
  const total = measured.reduce(
    (sum, { meanUsage, measuredSeconds }) => sum + (meanUsage ?? 0) * measuredSeconds,
    0,
  );
  return seconds ? total / seconds : null;
}

function toClientRow(summary: ClientSummary, limit: Quota | null, expected: string[]) {
  const { quotaType, brokers } = summary;
  const throttledOn = brokers.filter(({ throttledSeconds }) => throttledSeconds > 0);
  const meanUsage = clusterWideUsage(summary);
  const peakUsage = largest(brokers.map((broker) => broker.peakUsage));
  return {
    ...summary,
    expected: isExpectedClient(summary, expected),
    throttled: throttledOn.length > 0,
    throttledOn: throttledOn.map(({ brokerId }) => brokerId),
    throttledSeconds: largest(throttledOn.map(({ throttledSeconds }) => throttledSeconds)) ?? 0,
    peakThrottleMs: largest(brokers.map(({ peakThrottleMs }) => peakThrottleMs)),
    bytesPerSec: quotaType === 'produce' || quotaType === 'fetch' ? meanUsage : null,
    meanUsage,
    peakUsage,
    quota: limit?.value ?? null,
    peakShare: limit && peakUsage !== null ? peakUsage / limit.value : null,
  };
}

export type ClientRow = WithTeam<ReturnType<typeof toClientRow>>;

/** Longest throttled first, then nearest to the limit. A part of `identity` that is left out matches any. */
export async function loadClients(
  { store, cluster, range, teams }: ClusterScope,
  identity: Partial<ClientIdentity> = {},
): Promise<ClientRow[]> {
  const [summaries, quotas] = await Promise.all([
    store.clientSummaries(cluster.id, range, identity),
    store.quotasAt(cluster.id, range.to),
  ]);
  const limitOf = createLimitLookup(quotas ?? []);
  const nameOf = ({ clientId, user, quotaType }: ClientRow) => `${clientId} ${user} ${quotaType}`;
  return summaries
    .map((summary) => ({
      ...toClientRow(summary, limitOf(summary), cluster.diagnosis.expected.clients),
      team: ownerOf.client(teams, summary),
    }))
    .sort(
      (a, b) =>
        b.throttledSeconds - a.throttledSeconds ||
        (b.peakShare ?? 0) - (a.peakShare ?? 0) ||
        (b.bytesPerSec ?? 0) - (a.bytesPerSec ?? 0) ||
        (nameOf(a) < nameOf(b) ? -1 : 1),
    );
}

import { wasActive } from '@/lib/analysis/quotas/client-usage';
import { firstLiveBroker } from '@/lib/analysis/quotas/commands';
import { createThrottlingLookup } from '@/lib/analysis/quotas/last-throttling';
import { pluginWarning, quotaWindow } from '@/lib/analysis/quotas/quota-settings';
import { lastThrottlings } from '@/lib/causes/client-throttled';
import type { Finding } from '@/lib/model/finding';
import type { ClusterRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import { lacksAdmin } from './cluster';
import type { ClusterScope } from './scope';

export function whyQuotasAreUnknown({ bootstrap }: ClusterRecord, wasUnread: boolean): string {
  if (bootstrap && wasUnread)
    return 'Quota limits come from Kafka’s admin API, which has no past, and Brakelight was not reading it at that time.';
  return bootstrap
    ? 'The quotas had not been read by the end of this range. Reading them needs DescribeConfigs on the cluster.'
    : 'Quota limits come from Kafka’s admin API, and this cluster has no bootstrap address.';
}

const STALE =
  'The quotas could not be read at the end of this range. These are the last that were.';

/** A command acts on the present, whatever the range. */
export async function loadPresentQuotas({ store, cluster, range }: ClusterScope) {
  const now = Math.max(range.to, cluster.lastPollAt ?? 0);
  const [present, history, brokers, setup] = await Promise.all([
    store.quotasAt(cluster.id, now),
    store.quotaChanges(cluster.id, { from: 0, to: now }),
    store.knownBrokers(cluster.id),
    store.quotaSetup(cluster.id, range.to),
  ]);
  const bootstrap = cluster.bootstrap?.[0] ?? firstLiveBroker(brokers);
  return { presentQuotas: present ?? [], history, bootstrap, setup };
}

/** What a proposed limit starts from. `findings` are those of the range, as triage has them. */
export async function loadAdviceFacts(scope: ClusterScope, findings: Finding[]) {
  const { store, cluster, range } = scope;
  const [present, liveBrokers] = await Promise.all([
    loadPresentQuotas(scope),
    store.liveBrokersAt(cluster.id, range.to),
  ]);
  const recorded = lastThrottlings(findings, range);
  const throttlingOf = createThrottlingLookup({ ...present, range, recorded, liveBrokers });
  return { ...present, liveBrokers, throttlingOf };
}

/** What every quota page starts from; null where the quotas are not known. */
export async function loadQuotaFacts(scope: ClusterScope) {
  const { store, cluster, range } = scope;
  const quotas = await store.quotasAt(cluster.id, range.to);
  if (!quotas) return null;
  const [forAdvice, configs, clients, coverage] = await Promise.all([
    store.findings(cluster.id, range).then((findings) => loadAdviceFacts(scope, findings)),
    store.configs(cluster.id, 'broker', undefined, range.to),
    store.clientSummaries(cluster.id, range),
    store.coverage(cluster.id, range),
  ]);
  const plugin = pluginWarning(configs.values());
  const lastChecks = coverage.toSorted((a, b) => a.since - b.since).at(-1);
  const stale = !plugin && lastChecks?.blindSpots.some(({ kind }) => kind === 'no-default-quota');
  return {
    quotas,
    ...forAdvice,
    seen: clients.filter(wasActive),
    hasPlugin: plugin !== null,
    /** Why these quotas may not be the ones in force. */
    warnings: [plugin, stale && STALE].filter((warning) => typeof warning === 'string'),
    windowOf: (key: string) => quotaWindow(configs.values(), key),
  };
}

export type QuotaFacts = NonNullable<Awaited<ReturnType<typeof loadQuotaFacts>>>;

/** For a route, where an empty list would read as "no quotas". */
export async function requireQuotaFacts(scope: ClusterScope): Promise<QuotaFacts> {
  const facts = await loadQuotaFacts(scope);
  if (facts) return facts;
  throw new InputError(
    'unknown-quotas',
    whyQuotasAreUnknown(scope.cluster, await lacksAdmin(scope)),
  );
}

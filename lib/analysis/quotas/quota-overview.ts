import type { AddressSummary, ClientSummary } from '@/lib/model/history';
import { IP_QUOTA_KEY, type ClientSeries, type Quota } from '@/lib/model/quota';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { addressesUnder } from './addresses';
import { wasActive } from './client-usage';
import { clusterCeiling } from './limit-text';
import { createLimitLookup, indexQuotas, rankOf } from './precedence';
import { shadowOf } from './reach';

/** One allowance under a rule, on the broker where it used most. */
export interface QuotaUser {
  label: Words;
  /** Null for an address. */
  series: ClientSeries | null;
  brokerId: number;
  peakUsage: number;
  /** On the broker that throttled it longest; null for an address, as Kafka does not report it. */
  throttledSeconds: number | null;
}

export interface QuotaOverview extends Quota {
  rank: number | null;
  ceiling: number | null;
  shadowedBy: Quota | null;
  /** Busiest first. */
  users: QuotaUser[];
  /** Of the busiest user on its worst broker, against the present limit; null if none was seen. */
  peakShare: number | null;
}

export function usageOf({ quotaType, user, clientId, brokers }: ClientSummary): QuotaUser | null {
  const [worst] = brokers.toSorted((a, b) => (b.peakUsage ?? -1) - (a.peakUsage ?? -1));
  if (worst?.peakUsage == null) return null;
  return {
    label: named.client({ user, clientId }),
    series: { quotaType, user, clientId },
    brokerId: worst.brokerId,
    peakUsage: worst.peakUsage,
    throttledSeconds: Math.max(...brokers.map(({ throttledSeconds }) => throttledSeconds)),
  };
}

interface Seen {
  clients: ClientSummary[];
  addresses: AddressSummary[];
  liveBrokers: number;
}

/** Every quota with those who were seen under it, the fullest first. */
export function overviewOfQuotas(quotas: Quota[], seen: Seen): QuotaOverview[] {
  const limitOf = createLimitLookup(quotas);
  const matching = indexQuotas(quotas);
  const usersOf = new Map<Quota | null, QuotaUser[]>(quotas.map((quota) => [quota, []]));
  for (const client of seen.clients.filter(wasActive)) {
    const use = usageOf(client);
    if (use) usersOf.get(limitOf(client))?.push(use);
  }
  return quotas
    .map((quota) => {
      const users =
        quota.key === IP_QUOTA_KEY
          ? addressesUnder(quotas, quota, seen.addresses).map(addressUse)
          : (usersOf.get(quota) ?? []).sort((a, b) => b.peakUsage - a.peakUsage);
      return {
        ...quota,
        rank: rankOf(quota.entity),
        ceiling: clusterCeiling(quota.key, quota.value, seen.liveBrokers),
        shadowedBy: shadowOf(matching, quota),
        users,
        peakShare: users[0] ? users[0].peakUsage / quota.value : null,
      };
    })
    .sort((a, b) => (b.peakShare ?? -1) - (a.peakShare ?? -1) || (a.rank ?? 9) - (b.rank ?? 9));
}

const addressUse = ({ ip, brokerId, peakConnectionsPerSec }: AddressSummary): QuotaUser => ({
  label: ip,
  series: null,
  brokerId,
  peakUsage: peakConnectionsPerSec,
  throttledSeconds: null,
});

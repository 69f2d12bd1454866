import type { AddressSummary } from '@/lib/model/history';
import { IP_QUOTA_KEY, type Quota } from '@/lib/model/quota';

/** Java reports an IPv6 address in full, while a rule keeps it as it was typed. */
function canonical(ip: string): string {
  const url = `http://[${ip}]`;
  return URL.canParse(url) ? new URL(url).hostname : ip;
}

/** The measured addresses that fall under an IP rule, each on its worst broker, busiest first. */
export function addressesUnder(quotas: Quota[], rule: Quota, seen: AddressSummary[]) {
  const named = new Set(
    quotas.flatMap(({ key, entity }) =>
      key === IP_QUOTA_KEY && entity.ip ? canonical(entity.ip) : [],
    ),
  );
  const own = rule.entity.ip && canonical(rule.entity.ip);
  const worst = new Map<string, AddressSummary>();
  for (const address of seen.toSorted(
    (a, b) => b.peakConnectionsPerSec - a.peakConnectionsPerSec,
  )) {
    const ip = canonical(address.ip);
    if ((own ? ip === own : !named.has(ip)) && !worst.has(ip)) worst.set(ip, address);
  }
  return [...worst.values()];
}

import { COUNTED } from '@/lib/causes/shared/partition-gauges';
import type { Finding } from '@/lib/model/finding';

/** Found from the brokers' own counts. The admin API gives the same trouble a key for each broker at fault. */
export const isCounted = ({ key, kind }: Pick<Finding, 'key' | 'kind'>): boolean =>
  key === `${kind}:${COUNTED}`;

/** Gives counted trouble the key of the stored finding that it runs into, or comes out of. */
export function underStoredKey(finding: Finding, stored: Finding[], seamMs: number): Finding {
  if (!isCounted(finding)) return finding;
  const met = stored.filter(
    ({ kind, spells }) =>
      kind === finding.kind &&
      spells.some(
        ({ since, until }) =>
          since - seamMs <= finding.lastHeldAt && until + seamMs >= finding.since,
      ),
  );
  const same = met.find(({ subject }) => subject.broker === finding.subject.broker) ?? met[0];
  return same ? { ...finding, key: same.key } : finding;
}

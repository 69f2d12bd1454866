import type { Values } from '@/lib/model/history';
import {
  entityKey,
  QUOTA_KEYS,
  type ClientSeries,
  type Quota,
  type QuotaChange,
} from '@/lib/model/quota';
import { hasPartsOf, matchingEntities } from './precedence';

/** The limit on a series at each of the ascending `times`; null where none was known to apply. */
export function limitOverTime(
  atStart: Quota[] | null,
  changes: QuotaChange[],
  series: ClientSeries,
  times: number[],
): Values {
  const key = QUOTA_KEYS[series.quotaType];
  const candidates = matchingEntities(series)
    .filter((entity) => hasPartsOf(entity, series))
    .map(entityKey);
  const bears = (rule: Quota | QuotaChange) =>
    rule.key === key && candidates.includes(entityKey(rule.entity));

  const inForce = new Map<string, number | null>(
    atStart?.filter(bears).map((quota) => [entityKey(quota.entity), quota.value]),
  );
  const pending = changes.filter(bears).sort((a, b) => a.at - b.at);
  return times.map((time) => {
    for (let next = pending[0]; next && next.at <= time; next = pending[0]) {
      inForce.set(entityKey(next.entity), next.after);
      pending.shift();
    }
    return candidates.map((entity) => inForce.get(entity)).find(Boolean) ?? null;
  });
}

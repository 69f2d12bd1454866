import { entityKey, type Quota, type QuotaChange } from '@/lib/model/quota';

const keyOf = ({ entity, key }: Quota) => key + entityKey(entity);

const isSame = (a: Quota, b: Quota | undefined) =>
  a.value === b?.value &&
  a.key === b.key &&
  a.entity.user === b.entity.user &&
  a.entity.clientId === b.entity.clientId &&
  a.entity.ip === b.entity.ip;

/** `earlier` is null when quotas have never been read. */
export function quotaChanges(at: number, earlier: Quota[] | null, later: Quota[]): QuotaChange[] {
  if (earlier?.length === later.length && later.every((each, i) => isSame(each, earlier[i])))
    return [];
  const gone = new Map(earlier?.map((quota) => [keyOf(quota), quota]));
  const changes: QuotaChange[] = [];
  for (const quota of later) {
    const { entity, key, value: after } = quota;
    const before = gone.get(keyOf(quota))?.value ?? null;
    gone.delete(keyOf(quota));
    if (before !== after) changes.push({ at, entity, key, before, after, initial: !earlier });
  }
  for (const { entity, key, value } of gone.values()) {
    changes.push({ at, entity, key, before: value, after: null, initial: false });
  }
  return changes;
}

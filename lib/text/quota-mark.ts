import { QUOTA_KEYS, QUOTA_TYPES, type QuotaChange } from '@/lib/model/quota';
import type { Mark } from '@/lib/model/samples';
import { formatNumber, formatUsage } from '@/lib/model/units';
import { named } from './named';
import { say } from './words';

export function describeChange(before: string | null, after: string | null): string {
  if (!before) return `was set to ${after || 'nothing'}`;
  return after ? `changed from ${before} to ${after}` : `was removed; it had been ${before}`;
}

export function quotaMark({ at, entity, key, before, after }: QuotaChange): Mark {
  const type = QUOTA_TYPES.find((each) => QUOTA_KEYS[each] === key);
  const show = (value: number | null) =>
    value === null ? null : type ? formatUsage(type, value) : formatNumber(value);
  const change = describeChange(show(before), show(after));
  return { at, kind: 'quota-changed', summary: say`${key} for ${named.entity(entity)} ${change}.` };
}

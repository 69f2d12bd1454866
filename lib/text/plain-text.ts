import { partitionName } from '@/lib/model/admin-snapshot';
import type { Evidence } from '@/lib/model/finding';
import { QUOTA_TYPES } from '@/lib/model/quota';
import { formatUsage, formatUtc, UNIT_FORMATS, type Unit } from '@/lib/model/units';
import type { InPlainText, Part, Words } from '@/lib/model/words';
import { visibleName } from './visible-name';
import { partsOf, say } from './words';

export function partText(part: Part): string {
  if (typeof part === 'string') return part;
  switch (part.kind) {
    case 'broker':
      return part.noun ? `${part.noun} ${part.id}` : String(part.id);
    case 'partition':
      return partitionName(part);
    case 'quantity': {
      const quotaType = QUOTA_TYPES.find((type) => type === part.unit);
      if (quotaType) return formatUsage(quotaType, part.value);
      return UNIT_FORMATS[part.unit as Unit](part.value);
    }
    case 'time':
      return formatUtc(part.at);
    case 'verb':
      return part.present;
    default:
      return visibleName(part.name);
  }
}

/** Times are in UTC, and names whole, with escapes for their control characters. */
export const plainText = (words: Words): string => partsOf(words).map(partText).join('');

export const evidenceText = ({ label, observed, threshold }: Evidence): string =>
  plainText(say`${label}: ${observed}${threshold ? say` (threshold: ${threshold})` : ''}`);

/** A copy of JSON-like data with all the words in it as plain text. */
export function inPlainText<T>(value: T): InPlainText<T> {
  const convert = (item: unknown): unknown => {
    if (Array.isArray(item)) return item.map(convert);
    if (typeof item !== 'object' || item?.constructor !== Object) return item;
    if ('parts' in item && Array.isArray(item.parts)) return plainText(item as Words);
    return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, convert(each)]));
  };
  return convert(value) as InPlainText<T>;
}

import { InputError } from '@/lib/model/input-error';
import { IP_QUOTA_KEY, QUOTA_KEYS, QUOTA_TYPES, type QuotaType } from '@/lib/model/quota';
import { formatCount, formatNumber, formatUsage } from '@/lib/model/units';

export const ALL_QUOTA_KEYS: readonly string[] = [...Object.values(QUOTA_KEYS), IP_QUOTA_KEY];

/** Null for the IP quota, and for a key of a later Kafka. */
export const quotaTypeOf = (key: string): QuotaType | null =>
  QUOTA_TYPES.find((type) => QUOTA_KEYS[type] === key) ?? null;

export const countsBytes = (key: string): boolean =>
  key === QUOTA_KEYS.produce || key === QUOTA_KEYS.fetch;

export function formatLimit(key: string, value: number): string {
  const type = quotaTypeOf(key);
  if (type) return formatUsage(type, value);
  return key === IP_QUOTA_KEY ? `${formatNumber(value)} connections/s` : formatNumber(value);
}

/** What an evenly spread client gets in all. The controller alone counts mutations. */
export function clusterCeiling(key: string, value: number, liveBrokers: number): number | null {
  if (key === QUOTA_KEYS.mutation) return value;
  return liveBrokers > 0 ? value * liveBrokers : null;
}

/** Such as "5 MiB/s on each broker, so 15 MiB/s over 3 brokers if the load is even". */
export function describeLimit(key: string, value: number, liveBrokers: number): string {
  const limit = formatLimit(key, value);
  if (key === QUOTA_KEYS.mutation) return `${limit} in the whole cluster`;
  if (liveBrokers < 2) return `${limit} on each broker`;
  return `${limit} on each broker, so ${formatLimit(key, value * liveBrokers)} over ${formatCount(liveBrokers, 'broker')} if the load is even`;
}

const AMOUNT = /^(\d{1,3}(?:,\d{3})+|\d*\.?\d+(?:e\+?\d+)?)\s*(.*?)\s*(?:\/\s*s(?:ec)?)?$/i;
const BYTE_UNIT = /^(?:([kmgt])(i)?)?(?:b|bytes?)?$/i;

function unitSize(key: string, unit: string): number | null {
  if (!countsBytes(key))
    return unit === '' || (unit === '%' && key === QUOTA_KEYS.request) ? 1 : null;
  const match = BYTE_UNIT.exec(unit);
  if (!match) return null;
  const [, prefix, binary] = match;
  return prefix ? (binary ? 1024 : 1000) ** ('kmgt'.indexOf(prefix.toLowerCase()) + 1) : 1;
}

/** Reads an amount in the unit of a quota, as a number that Kafka accepts for it. */
export function parseAmount(
  name: string,
  key: string,
  text: string,
  code = `invalid-${name}`,
): number {
  const refuse = (why: string) =>
    new InputError(code, `The ${name} ${JSON.stringify(text.slice(0, 40))} ${why}`);
  const [, digits, unit = ''] = (text.length <= 40 && AMOUNT.exec(text.trim())) || [];
  const size = unitSize(key, unit);
  if (digits === undefined || size === null) {
    throw refuse(
      countsBytes(key)
        ? 'is not a number of bytes. Write it like 5242880, 5 MiB or 2.5 MB.'
        : `is not a positive number, as ${key} needs. Write it like 25.`,
    );
  }
  if (/^[KMGT]b$/.test(unit))
    throw refuse(`could mean bits. Quotas count bytes: write ${unit.toUpperCase()}.`);
  const exact = Number(digits.replaceAll(',', '')) * size;
  const value = countsBytes(key) ? Math.round(exact) : exact;
  const most = key === IP_QUOTA_KEY ? 2 ** 31 - 1 : Number.MAX_SAFE_INTEGER;
  if (value <= 0) throw refuse('must be more than zero.');
  if (value > most) throw refuse(`is over the most that can be set, ${most}.`);
  if (key === IP_QUOTA_KEY && !Number.isInteger(value)) throw refuse('must be a whole number.');
  return value;
}

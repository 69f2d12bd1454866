import type { QuotaType } from './quota';

const significant = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const conjunction = new Intl.ListFormat('en-GB');
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

export const formatNumber = (value: number): string =>
  (Math.abs(value) >= 100 ? whole : significant).format(
    Math.abs(value) < 1 ? Number(value.toFixed(2)) : value,
  );

export function formatBytes(bytes: number): string {
  const power =
    bytes < 1024 ? 0 : Math.min(Math.floor(Math.log2(bytes) / 10), BYTE_UNITS.length - 1);
  return `${formatNumber(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

export const formatByteRate = (bytesPerSec: number): string => `${formatBytes(bytesPerSec)}/s`;

export const formatShare = (share: number): string =>
  share > 0 && share < 0.005 ? '<1%' : `${whole.format(share * 100)}%`;

/** For latencies. */
export const formatMs = (ms: number): string =>
  ms < 1000 ? `${formatNumber(ms)} ms` : `${formatNumber(ms / 1000)} s`;

/** For lengths of time. */
export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const pair = (large: number, largeUnit: string, small: number, smallUnit: string) =>
    `${Math.floor(large)} ${largeUnit}` +
    (Math.floor(small) ? ` ${Math.floor(small)} ${smallUnit}` : '');
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return pair(seconds / 60, 'min', seconds % 60, 's');
  if (seconds < 86_400) return pair(seconds / 3600, 'h', (seconds % 3600) / 60, 'min');
  return pair(seconds / 86_400, 'd', (seconds % 86_400) / 3600, 'h');
}

/** A usage or a limit, in the unit of its quota. */
export function formatUsage(quotaType: QuotaType, value: number): string {
  if (quotaType === 'request') return `${formatNumber(value)}% of a thread`;
  if (quotaType === 'mutation') return `${formatNumber(value)} mutations/s`;
  return formatByteRate(value);
}

export const formatCount = (count: number, noun: string, plural = `${noun}s`): string =>
  `${whole.format(count)} ${count === 1 ? noun : plural}`;

/** "a, b, c and 4 more". */
export function formatList(items: readonly (string | number)[], most = 5): string {
  const shown = items.slice(0, most).map(String);
  if (items.length > most) shown.push(`${whole.format(items.length - most)} more`);
  return conjunction.format(shown);
}

export const formatNames = (names: readonly string[]): string =>
  formatList(names.map((name) => `“${name}”`));

export const UNIT_FORMATS = {
  bytesPerSec: formatByteRate,
  bytes: formatBytes,
  ms: formatMs,
  seconds: (value: number) =>
    value < 60 ? `${formatNumber(value)} s` : formatDuration(value * 1000),
  /** Between 0 and 1. */
  share: formatShare,
  percent: (value: number) => `${formatNumber(value)}%`,
  perSec: (value: number) => `${formatNumber(value)}/s`,
  count: formatNumber,
  number: formatNumber,
};
export type Unit = keyof typeof UNIT_FORMATS;

export const formatUtc = (time: number): string =>
  `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;

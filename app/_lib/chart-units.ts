import {
  formatByteRate,
  formatBytes,
  formatDuration,
  formatMs,
  formatNumber,
  formatShare,
} from '@/lib/model/units';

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
export type ChartUnit = keyof typeof UNIT_FORMATS;

import { QUOTA_KEYS } from '@/lib/model/quota';
import { formatBytes, formatDuration, formatNumber } from '@/lib/model/units';
import { countsBytes } from './limit-text';
import { windowSeconds, type QuotaWindow } from './quota-settings';

/**
 * What a quiet client can use at once on one broker. The broker pads a young window to all samples
 * but one, plus the part of the current sample that has passed.
 */
export function burstAllowance(limit: number, window: QuotaWindow) {
  const most = limit * windowSeconds(window);
  return { least: most - limit * window.sampleSeconds, most };
}

/**
 * How long a quota holds up a burst from a quiet client. Past the allowance the client all but
 * stops until its first sample leaves the window, and then sends as much again: steps, not a slope.
 */
export function burstSeconds(bytes: number, limit: number, window: QuotaWindow): number {
  const excess = bytes - burstAllowance(limit, window).most;
  const stepSeconds = windowSeconds(window) + window.sampleSeconds;
  return excess > 0 ? Math.ceil(excess / (limit * stepSeconds)) * stepSeconds : 0;
}

export function describeWindow(window: QuotaWindow): string {
  const size = `${window.samples} × ${window.sampleSeconds} s`;
  if (window.assumed) return `Kafka’s default window of ${size}, as the settings were not read`;
  return window.varies ? `the shortest of the brokers’ windows, ${size}` : `a window of ${size}`;
}

/** Such as "50 MiB to 55 MiB"; null for a quota that has no window. */
export function formatBurstAllowance(key: string, limit: number, window: QuotaWindow) {
  const { least, most } = burstAllowance(limit, window);
  if (countsBytes(key)) return `${formatBytes(least)} to ${formatBytes(most)}`;
  if (key === QUOTA_KEYS.request) return `${formatNumber(least / 100)} s of thread time`;
  return key === QUOTA_KEYS.mutation ? `${formatNumber(most)} mutations` : null;
}

export function describeBurst(bytes: number, limit: number, window: QuotaWindow): string {
  const burst = `A burst of ${formatBytes(bytes)} on one broker`;
  const seconds = burstSeconds(bytes, limit, window);
  if (seconds > 0) return `${burst} would take about ${formatDuration(seconds * 1000)}.`;
  return bytes > burstAllowance(limit, window).least
    ? `${burst} is at the edge of the allowance: its end may be held for up to ${formatDuration((windowSeconds(window) + window.sampleSeconds) * 1000)}.`
    : `${burst} would pass without delay.`;
}

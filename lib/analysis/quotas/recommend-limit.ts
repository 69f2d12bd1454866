import type { ClientOnBroker } from '@/lib/model/history';
import type { QuotaType } from '@/lib/model/quota';
import { formatNumber, formatUsage } from '@/lib/model/units';

const HEADROOM = 1.5;
/** Below these, one ordinary request or one new topic would be throttled. */
const SMALLEST: Record<QuotaType, number> = {
  produce: 2 ** 20,
  fetch: 2 ** 20,
  request: 5,
  mutation: 5,
};
const SMALLEST_CONNECTION_RATE = 20;
const ROUND_STEPS = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10];

/** Up to a figure that people would choose; byte rates count in MiB. */
export function roundLimitUp(quotaType: QuotaType, value: number): number {
  const unit = quotaType === 'produce' || quotaType === 'fetch' ? 2 ** 20 : 1;
  const units = Math.max(value, SMALLEST[quotaType]) / unit;
  const decade = 10 ** Math.floor(Math.log10(units));
  return (ROUND_STEPS.find((step) => step * decade >= units) ?? 10) * decade * unit;
}

export interface Recommendation {
  /** For each broker, in the unit of the quota. */
  value: number;
  /** `trial` where throttling hid the demand. */
  basis: 'peak' | 'trial';
  reason: string;
}

type UseOnBroker = Pick<ClientOnBroker, 'peakUsage' | 'throttledSeconds'>;

export function peakOf(brokers: readonly Pick<UseOnBroker, 'peakUsage'>[]): number | null {
  return brokers.reduce<number | null>(
    (peak, { peakUsage }) => (peakUsage === null ? peak : Math.max(peak ?? 0, peakUsage)),
    null,
  );
}

/** Takes a `ClientSummary` and its limit, if it has one. Null where it was not seen to do anything. */
export function recommendLimit(
  { quotaType, brokers }: { quotaType: QuotaType; brokers: readonly UseOnBroker[] },
  limit: number | null,
): Recommendation | null {
  const peak = peakOf(brokers) ?? 0;
  const format = (value: number) => formatUsage(quotaType, value);
  const wasThrottled = brokers.some(({ throttledSeconds }) => throttledSeconds > 0);
  // A limit that is now well above the peak has been raised since the throttling.
  const raisedSince = limit !== null && peak > 0 && quotaType !== 'fetch' && limit >= 2 * peak;
  const heldAt = raisedSince ? peak : (limit ?? peak);
  if (wasThrottled && heldAt > 0) {
    return {
      value: raisedSince ? limit : roundLimitUp(quotaType, Math.max(2 * heldAt, peak)),
      basis: 'trial',
      reason: raisedSince
        ? `It was throttled at about ${format(peak)}, and its limit has been raised since. Its real demand was hidden, so keep the limit and look again at a range without throttling.`
        : `It was throttled in this range, so its real demand is unknown. If that goes on at ${format(heldAt)} and the load is legitimate, try this and look again.`,
    };
  }
  if (peak === 0) return null;
  const isSmallest = peak * HEADROOM < SMALLEST[quotaType];
  return {
    value: roundLimitUp(quotaType, peak * HEADROOM),
    basis: 'peak',
    reason: `Its peak on the busiest broker was ${format(peak)}. ${isSmallest ? 'This is the smallest limit worth setting.' : 'This adds half as headroom, rounded up.'}`,
  };
}

/** One rule for several allowances has to suit the one that needs most. */
export function recommendForAll(
  allowances: (Parameters<typeof recommendLimit>[0] & { limit: number | null })[],
): Recommendation | null {
  const [highest = null] = allowances
    .flatMap((allowance) => recommendLimit(allowance, allowance.limit) ?? [])
    .sort((a, b) => b.value - a.value);
  return highest;
}

export function recommendConnectionRate(peak: number): Recommendation | null {
  if (peak === 0) return null;
  return {
    value: Math.max(SMALLEST_CONNECTION_RATE, Math.ceil(peak * HEADROOM)),
    basis: 'peak',
    reason: `Its peak on the busiest broker was ${formatNumber(peak)} connections/s. This adds headroom for clients that all reconnect at once.`,
  };
}

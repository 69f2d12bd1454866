import { compact, maxBy, partition, sumBy } from 'es-toolkit';
import type { ClientOnBroker, ClientSummary } from '@/lib/model/history';
import type { ClientSeries, QuotaType } from '@/lib/model/quota';
import { formatNumber, formatUsage } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { describeLeastLimit, type OversizedBatch } from './oversized-batch';

const HEADROOM = 1.5;
const TRIAL_FACTOR = 2;
/** A client that gets more of its cluster-wide allowance than this gains little from spreading. */
const UNEVEN_SHARE = 0.8;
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
  reason: Words;
}

export function peakOf(brokers: readonly Pick<ClientOnBroker, 'peakUsage'>[]): number | null {
  return brokers.reduce<number | null>(
    (peak, { peakUsage }) => (peakUsage === null ? peak : Math.max(peak ?? 0, peakUsage)),
    null,
  );
}

export interface Throttling {
  quotaType: QuotaType;
  /** The limit that held it, which may not be the present one. */
  heldAt: number;
  /** Every broker that reports the client. */
  brokers: readonly { id: number; usage: number | null; throttled: boolean }[];
  liveBrokers: number;
  /** Set where it got nothing, as its next batch was more than the whole allowance. */
  batch?: OversizedBatch | null;
}

/** The brokers that hold a client back while much of its cluster-wide allowance lies unused. */
export function hotBrokers({ quotaType, heldAt, brokers, liveBrokers }: Throttling): number[] {
  if (quotaType !== 'produce' && quotaType !== 'fetch') return [];
  const [hot, others] = partition(brokers, ({ throttled }) => throttled);
  // With no figure from a broker, nothing says that the client leaves it unused.
  if (others.some(({ usage }) => usage === null)) return [];
  // A throttled client's rate swings between nothing and bursts, so it counts as at its limit.
  const used = hot.length * heldAt + sumBy(others, ({ usage }) => usage ?? 0);
  const isUneven = used <= UNEVEN_SHARE * heldAt * liveBrokers;
  return isUneven ? hot.map(({ id }) => id).sort((a, b) => a - b) : [];
}

/** The least limit lets one batch through now and then, so it is only a floor. */
function limitForBatch(batch: OversizedBatch): Recommendation {
  const value = roundLimitUp('fetch', TRIAL_FACTOR * batch.leastLimit);
  return {
    value,
    basis: 'trial',
    reason: `${describeLeastLimit(batch)} That allows only one such batch at a time, with a wait after each, so try ${formatUsage('fetch', value)} and look again.`,
  };
}

/**
 * The limit to try for a throttled client, for every view that proposes one. The figure follows
 * from the limit or the batch alone, so one poll and a week of the same throttling give the same.
 */
export function limitToTry(throttling: Throttling): Recommendation {
  const { quotaType, heldAt, liveBrokers, batch } = throttling;
  if (batch) return limitForBatch(batch);
  const value = roundLimitUp(quotaType, TRIAL_FACTOR * heldAt);
  const format = (amount: number) => formatUsage(quotaType, amount);
  const how =
    TRIAL_FACTOR * heldAt < SMALLEST[quotaType]
      ? 'the smallest limit worth setting'
      : `twice as much${value > TRIAL_FACTOR * heldAt ? ', rounded up' : ''}`;
  const trial = `Its real demand is unknown while it is held to ${format(heldAt)}, so try ${format(value)}, ${how}, and look again.`;
  const hot = hotBrokers(throttling);
  if (hot.length === 0) {
    return {
      value,
      basis: 'trial',
      reason: `If the load is legitimate, raise the limit. ${trial}`,
    };
  }
  const allowance = heldAt * liveBrokers;
  return {
    value,
    basis: 'trial',
    reason: say`Spread the load first: it was seen throttled only on ${named.brokers(hot)}. This quota allows ${format(allowance)} if spread evenly over ${liveBrokers} brokers; as it is spread now, that takes up to ${format(allowance / hot.length)} on each broker. Or raise the limit. ${trial}`,
  };
}

/** An allowance over a range. */
export interface Use {
  quotaType: QuotaType;
  brokers: readonly Pick<ClientOnBroker, 'peakUsage' | 'throttledSeconds'>[];
  /** Its limit now, if it has one. */
  limit: number | null;
  /** The last throttling in the range, where the limit behind it is known. */
  throttling: Throttling | null;
  heldByAnother?: boolean;
}

/** Whether a quota of another kind throttled it. Each kind may count it under other tags. */
export function isHeldByAnother(own: ClientSeries, seen: ClientSummary[]): boolean {
  const mayBeTheSame = (other: ClientSeries) => {
    const shared = (['user', 'clientId'] as const).filter((tag) => own[tag] && other[tag]);
    return shared.length > 0 && shared.every((tag) => own[tag] === other[tag]);
  };
  return seen.some(
    (other) =>
      other.quotaType !== own.quotaType &&
      mayBeTheSame(other) &&
      other.brokers.some(({ throttledSeconds }) => throttledSeconds > 0),
  );
}

function afterThrottling(throttling: Throttling, limit: number | null): Recommendation {
  const trial = limitToTry(throttling);
  const held = `It was throttled at ${formatUsage(throttling.quotaType, throttling.heldAt)}`;
  const { batch } = throttling;
  const floor = batch ? ` ${describeLeastLimit(batch)}` : '';
  if (limit === null) {
    const reason = `${held}, and that limit has been removed since. Its real demand was hidden, so if it needs a limit, try this one and look again.${floor}`;
    return { ...trial, reason };
  }
  if (limit <= throttling.heldAt || limit < (batch?.leastLimit ?? 0)) return trial;
  const reason = `${held}, and its limit has been raised since. Its real demand was hidden, so keep the limit and look again at a range without throttling.${floor}`;
  return { value: limit, basis: 'trial', reason };
}

/** Null where it was not seen to do anything. */
export function recommendLimit({
  quotaType,
  brokers,
  limit,
  throttling,
  heldByAnother,
}: Use): Recommendation | null {
  if (throttling) return afterThrottling(throttling, limit);
  const peak = peakOf(brokers) ?? 0;
  if (peak === 0) return null;
  const seen = `Its peak on the busiest broker was ${formatUsage(quotaType, peak)}`;
  if (brokers.some(({ throttledSeconds }) => throttledSeconds > 0)) {
    return {
      value: roundLimitUp(quotaType, TRIAL_FACTOR * peak),
      basis: 'trial',
      reason: `${seen}, but it was throttled, so its real demand is unknown. If the load is legitimate, try this and look again.`,
    };
  }
  const value = roundLimitUp(quotaType, peak * HEADROOM);
  if (heldByAnother && limit !== null && value < limit) {
    const reason =
      'Keep this limit for now: another quota throttled the client, so it may need more than was recorded.';
    return { value: limit, basis: 'peak', reason };
  }
  const isSmallest = peak * HEADROOM < SMALLEST[quotaType];
  return {
    value,
    basis: 'peak',
    reason: `${seen}. ${isSmallest ? 'This is the smallest limit worth setting.' : 'This adds half as headroom, rounded up.'}`,
  };
}

/** One rule for several allowances has to suit the one that needs most. */
export const recommendForAll = (uses: Use[]): Recommendation | null =>
  maxBy(compact(uses.map(recommendLimit)), ({ value }) => value) ?? null;

export function recommendConnectionRate(peak: number): Recommendation | null {
  if (peak === 0) return null;
  return {
    value: Math.max(SMALLEST_CONNECTION_RATE, Math.ceil(peak * HEADROOM)),
    basis: 'peak',
    reason: `Its peak on the busiest broker was ${formatNumber(peak)} connections/s. This adds headroom for clients that all reconnect at once.`,
  };
}

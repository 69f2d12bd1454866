import type { ClientSummary } from '@/lib/model/history';
import { clientSeriesKey, type QuotaChange } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import { measured } from '../statistics';
import { wasThrottled } from './client-usage';
import { limitOverTime } from './limit-history';
import type { Throttling } from './recommend-limit';

export type ThrottlingLookup = (client: ClientSummary) => Throttling | null;

interface Known {
  range: TimeRange;
  /** What the findings recorded, by `clientSeriesKey`. */
  recorded: Map<string, Throttling>;
  history: QuotaChange[];
  liveBrokers: number;
}

/** Gives a client's last throttling in the range; null if there was none, or no limit explains it. */
export function createThrottlingLookup({
  range,
  recorded,
  history,
  liveBrokers,
}: Known): ThrottlingLookup {
  const edited = history.map(({ at }) => at).filter((at) => at > range.from && at <= range.to);
  return (client) => {
    const found = recorded.get(clientSeriesKey(client));
    if (found) return found;
    if (!wasThrottled(client)) return null;
    // Only some clients get a finding of their own. For the rest, the lowest limit is the likeliest.
    const limits = measured(limitOverTime(null, history, client, [range.from, ...edited]));
    if (limits.length === 0) return null;
    return {
      quotaType: client.quotaType,
      heldAt: Math.min(...limits),
      brokers: client.brokers.map(({ brokerId, peakUsage, throttledSeconds }) => ({
        id: brokerId,
        usage: peakUsage,
        throttled: throttledSeconds > 0,
      })),
      liveBrokers,
    };
  };
}

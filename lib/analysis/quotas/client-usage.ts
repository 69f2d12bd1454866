import type { ClientSummary } from '@/lib/model/history';

/** Of a series, or of several that share an allowance: on any broker. */
export const wasThrottled = ({ brokers }: { brokers: { throttledSeconds: number }[] }): boolean =>
  brokers.some(({ throttledSeconds }) => throttledSeconds > 0);

export const hasThrottleTime = ({ brokers }: ClientSummary): boolean =>
  brokers.some(({ peakThrottleMs }) => peakThrottleMs !== null);

/** An idle sensor lingers for an hour after its client has gone or is counted under other tags. */
export const wasActive = ({ brokers }: ClientSummary): boolean =>
  brokers.some(({ peakUsage, throttledSeconds }) => peakUsage || throttledSeconds);

/** For how long any of these series was measured on one broker. */
export const longestMeasuredSeconds = (series: ClientSummary[]): number =>
  series
    .flatMap(({ brokers }) => brokers)
    .reduce((most, on) => Math.max(most, on.measuredSeconds), 0);

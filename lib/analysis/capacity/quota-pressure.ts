import type { ClientSummary } from '@/lib/model/history';
import type { ClientSeries, Quota } from '@/lib/model/quota';
import { isExpectedClient } from '../expected';
import { hasThrottleTime } from '../quotas/client-usage';
import type { ThrottlingLookup } from '../quotas/last-throttling';
import { createLimitLookup } from '../quotas/precedence';
import { peakOf, recommendLimit, type Recommendation } from '../quotas/recommend-limit';

export const NEAR_QUOTA_SHARE = 0.8;

/** Usage and limits are for one broker, as Kafka applies them. */
export interface PressedClient extends ClientSeries {
  /** On the broker where it lasted longest. */
  throttledSeconds: number;
  /** False where the exporter drops throttle times, so that 0 seconds means nothing. */
  throttlingMeasured: boolean;
  peakUsage: number | null;
  quota: number | null;
  proposal: Recommendation | null;
  /** The config marks it as expected. */
  expected: boolean;
}

const shareOfQuota = ({ peakUsage, quota }: Pick<PressedClient, 'peakUsage' | 'quota'>) =>
  quota ? (peakUsage ?? 0) / quota : 0;

interface Limits {
  /** At the end of the week. */
  quotas: Quota[];
  presentQuotas: Quota[];
  throttlingOf: ThrottlingLookup;
}

/** Those throttled, longest first, and then those nearest to their limit. */
export function pressedClients(
  clients: ClientSummary[],
  { quotas, presentQuotas, throttlingOf }: Limits,
  expectedClients: string[],
): PressedClient[] {
  const [limitOf, presentLimitOf] = [createLimitLookup(quotas), createLimitLookup(presentQuotas)];
  return clients
    .flatMap((summary) => {
      const { clientId, user, quotaType, brokers, grouped } = summary;
      const throttledSeconds = Math.max(0, ...brokers.map((each) => each.throttledSeconds));
      const use = { peakUsage: peakOf(brokers), quota: limitOf(summary)?.value ?? null };
      // A group's usage is the sum of many clients, each with an allowance of its own.
      if (grouped || (throttledSeconds === 0 && shareOfQuota(use) < NEAR_QUOTA_SHARE)) return [];
      return {
        clientId,
        user,
        quotaType,
        throttledSeconds,
        throttlingMeasured: hasThrottleTime(summary),
        ...use,
        proposal: recommendLimit({
          ...summary,
          limit: presentLimitOf(summary)?.value ?? null,
          throttling: throttlingOf(summary),
        }),
        expected: isExpectedClient(summary, expectedClients),
      };
    })
    .sort((a, b) => b.throttledSeconds - a.throttledSeconds || shareOfQuota(b) - shareOfQuota(a));
}

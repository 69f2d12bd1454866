import type { CheckMade, Condition } from '@/lib/model/finding';
import { QUOTA_KEYS, type Quota } from '@/lib/model/quota';
import { formatCount } from '@/lib/model/units';
import { firstLiveBroker } from '../quotas/commands';
import {
  defaultQuotaAdvice,
  describeMissingDefault,
  typesWithoutDefault,
  type BrokerPeaks,
} from '../quotas/default-quota';
import { pluginWarning } from '../quotas/quota-settings';
import { cannotTell, switchedOff, type RuleContext, type RuleFactory } from './rule';

const kind = 'no-default-quota';
const SIGNALS = { produce: 'bytesInPerSec', fetch: 'bytesOutPerSec' } as const;
const UNREAD = 'The quotas could not be read, so it is not known whether a default is set.';

/** Remembers the brokers' peaks, from which the proposed default is sized. */
export const createNoDefaultQuota: RuleFactory = () => {
  const peaks: BrokerPeaks = { produce: null, fetch: null };
  return (context) => {
    for (const type of ['produce', 'fetch'] as const) {
      const rates = context.brokers
        .map(({ now }) => now.signals[SIGNALS[type]])
        .concat(peaks[type])
        .filter((rate) => rate !== null);
      if (rates.length > 0) peaks[type] = Math.max(...rates);
    }
    const { quotas, brokerConfigs } = context.cluster;
    if (context.gaps.quotas === 'unconfigured') return switchedOff(kind, UNREAD);
    if (!quotas || context.gaps.quotas) return cannotTell(kind, UNREAD);
    const made: CheckMade[] = [{ kind, brokers: [] }];
    const plugin = pluginWarning(brokerConfigs.values());
    // The check counts as made, so that a finding from before the plugin was known can end.
    if (plugin) return { ...cannotTell(kind, plugin), made };
    const lacksDefault = typesWithoutDefault(quotas).length > 0;
    return {
      conditions: lacksDefault ? [condition(quotas, peaks, context)] : [],
      made,
      blindSpots: [],
    };
  };
};

function condition(
  quotas: Quota[],
  peaks: BrokerPeaks,
  { brokers, cluster }: RuleContext,
): Condition {
  return {
    kind,
    key: kind,
    severity: 'info',
    subject: {},
    reach: { brokers: brokers.map(({ id }) => id), topics: null },
    summary: describeMissingDefault(quotas),
    pastSummary: `No default ${typesWithoutDefault(quotas).join(' or ')} quota was set, so nothing limited a new client.`,
    evidence: typesWithoutDefault(quotas).map((type) => {
      const rules = quotas.filter(({ key }) => key === QUOTA_KEYS[type]).length;
      return {
        label: QUOTA_KEYS[type],
        observed:
          rules > 0 ? `${formatCount(rules, 'rule')}, for named clients or users` : 'no rule',
        threshold: 'a default client or default user',
        source: 'DescribeClientQuotas request',
      };
    }),
    advice: defaultQuotaAdvice({
      quotas,
      peaks,
      bootstrap: firstLiveBroker(cluster.brokers),
    }),
  };
}

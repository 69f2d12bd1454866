import { z } from 'zod';
import { firstLiveBroker } from '@/lib/analysis/quotas/commands';
import {
  defaultQuotaAdvice,
  describeMissingDefault,
  missingDefaults,
  typesWithoutDefault,
  type BrokerPeaks,
} from '@/lib/analysis/quotas/default-quota';
import { pluginWarning } from '@/lib/analysis/quotas/quota-settings';
import { QUOTA_KEYS } from '@/lib/model/quota';
import { formatCount } from '@/lib/model/units';
import {
  ADVISORY,
  cannotTell,
  defineCause,
  switchedOff,
  type Judge,
  type Sequel,
  type Told,
} from './cause';
import { figure } from './shared/evidence';
import { quotaEntity } from './shared/quota-facts';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'no-default-quota': never;
  }
}

const SIGNALS = { produce: 'bytesInPerSec', fetch: 'bytesOutPerSec' } as const;
const UNREAD = 'The quotas could not be read, so it is not known whether a default is set.';

const schema = z.object({
  /** Each type without a default, and how many rules of it there are. */
  missing: z.array(z.object({ type: z.enum(['produce', 'fetch']), rules: z.number() })),
  hasRequestDefault: z.boolean(),
  /** The rules for a client id alone, which a default user quota would override. */
  clientRules: z.object({ count: z.number(), first: z.array(quotaEntity) }),
  peaks: z.object({ produce: figure, fetch: figure }),
  bootstrap: z.string().nullable(),
});
type Facts = z.infer<typeof schema>;

/** Remembers the brokers' peaks, from which the proposed default is sized. */
function judge(): Judge<Facts> {
  const peaks: BrokerPeaks = { produce: null, fetch: null };
  return ({ brokers, cluster, gaps }) => {
    for (const type of ['produce', 'fetch'] as const) {
      const rates = brokers
        .map(({ now }) => now.signals[SIGNALS[type]])
        .concat(peaks[type])
        .filter((rate) => rate !== null);
      if (rates.length > 0) peaks[type] = Math.max(...rates);
    }
    const { quotas, brokerConfigs } = cluster;
    if (gaps.quotas === 'unconfigured') return switchedOff(UNREAD);
    if (!quotas || gaps.quotas) return cannotTell(UNREAD);
    const plugin = pluginWarning(brokerConfigs.values());
    // The check counts as made, so that a finding from before the plugin was known can end.
    if (plugin) return { ...cannotTell(plugin), checked: 'cluster' };
    const none = { conditions: [], checked: 'cluster' as const, blindSpots: [] };
    if (typesWithoutDefault(quotas).length === 0) return none;
    const condition = {
      severity: 'info' as const,
      subject: {},
      reach: { brokers: brokers.map(({ id }) => id), topics: null },
      facts: {
        ...missingDefaults(quotas),
        peaks: { ...peaks },
        bootstrap: firstLiveBroker(cluster.brokers),
      },
    };
    return { ...none, conditions: [condition] };
  };
}

function words(facts: Facts, sequel?: Sequel): Told {
  return {
    summary: describeMissingDefault(facts),
    evidence: facts.missing.map(({ type, rules }) => ({
      label: QUOTA_KEYS[type],
      observed: rules > 0 ? `${formatCount(rules, 'rule')}, for named clients or users` : 'no rule',
      threshold: 'a default client or default user',
      source: 'DescribeClientQuotas request',
    })),
    advice: defaultQuotaAdvice({ ...facts, setup: sequel?.quotaSetup }),
  };
}

export const noDefaultQuota = defineCause({
  ...ADVISORY,
  kind: 'no-default-quota',
  title: 'No default quota',
  needsAdmin: true,
  thresholds: {},
  facts: { version: 1, schema },
  judge,
  // The first peaks make the first advice that can be followed.
  settings: ({ missing, hasRequestDefault, peaks }) => [
    missing,
    hasRequestDefault,
    peaks.produce === null,
    peaks.fetch === null,
  ],
  words,
  action: 'Set a generous default quota.',
  brief: ({ missing }) => ({
    figure: `No default for ${missing.map(({ type }) => type).join(' or ')}`,
  }),
});

import type { BlindSpot } from '@/lib/model/finding';
import { QUOTA_KEYS, type QuotaType } from '@/lib/model/quota';
import type { NodeSample } from '@/lib/model/samples';
import { formatList } from '@/lib/model/units';
import { pluginWarning } from '../quotas/quota-settings';
import type { BrokerCheck } from './broker-rule';
import type { RuleContext } from './rule';

const BROKER_QUOTA_TYPES = ['produce', 'fetch', 'request'] as const;

/** Null where the quotas cannot be read, or a plugin may enforce others. */
function listedQuotas({ cluster, gaps }: RuleContext) {
  const { quotas, brokerConfigs } = cluster;
  const vanilla = brokerConfigs.size > 0 && !pluginWarning(brokerConfigs.values());
  return vanilla && !gaps.quotas ? quotas : null;
}

const hasQuota = (context: RuleContext, type: QuotaType): boolean | null =>
  listedQuotas(context)?.some(({ key }) => key === QUOTA_KEYS[type]) ?? null;

export const isThrottlingRuledOut = (context: RuleContext): boolean =>
  listedQuotas(context)?.length === 0;

function hasClientTraffic({ signals }: NodeSample, type: QuotaType): boolean {
  if (type === 'fetch') return Boolean(signals.bytesOutPerSec);
  // Committed offsets count as bytes in too, though no producer sends them.
  return (
    type === 'produce' && Boolean(signals.bytesInPerSec) && signals.produceRequestsPerSec !== 0
  );
}

/** The kinds of throttling that could exist on this broker without showing per client. */
export function hiddenQuotaTypes(node: NodeSample, context: RuleContext) {
  const plugin = pluginWarning(context.cluster.brokerConfigs.values()) !== null;
  return BROKER_QUOTA_TYPES.filter((type) => {
    const exists = hasQuota(context, type);
    if (exists === false) return false;
    if (node.dropped.includes(`${type}ThrottleTime`)) return true;
    // Under any quota of a kind, every client with such traffic has a series.
    const dueSeries = (exists || plugin) && hasClientTraffic(node, type);
    return dueSeries && !node.clients.some(({ quotaType }) => quotaType === type);
  });
}

export const THROTTLE_CHECK: BrokerCheck = {
  kind: 'client-throttled',
  topic: 'throttling',
  essential: true,
  whyBlind({ now }, context) {
    const hidden = hiddenQuotaTypes(now, context);
    if (hidden.length === 0) return null;
    return `the exporter does not show ${formatList(hidden)} throttling per client. The Setup page has the rules to add`;
  },
};

export function mutationBlindSpots(context: RuleContext): BlindSpot[] {
  const seen = context.nodes.some(
    ({ role, status, dropped, signals }) =>
      status === 'read' &&
      !dropped.includes('mutationThrottleTime') &&
      (role === 'controller' || signals.offlinePartitions !== null),
  );
  if (seen || !hasQuota(context, 'mutation')) return [];
  const summary =
    'Cannot see throttling of topic and partition changes: it happens on the controller, whose metrics are not read.';
  return [{ kind: 'client-throttled', summary, brokers: [], essential: false }];
}

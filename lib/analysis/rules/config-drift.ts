import type { Evidence } from '@/lib/model/finding';
import type { ClusterState } from '@/lib/model/observation';
import { formatBrokers } from '@/lib/model/units';
import { groupBy } from '../group-by';

/** Thread counts are left out: they rightly differ on unequal hardware. */
const OUGHT_TO_AGREE = [
  'message.max.bytes',
  'replica.fetch.max.bytes',
  'replica.lag.time.max.ms',
  'min.insync.replicas',
  'unclean.leader.election.enable',
  'default.replication.factor',
  'auto.create.topics.enable',
  'compression.type',
  'log.cleanup.policy',
  'log.retention.bytes',
  'log.retention.hours',
  'log.retention.ms',
  'quota.window.num',
  'quota.window.size.seconds',
  'client.quota.callback.class',
];

export function driftingSettings({ brokerConfigs }: ClusterState): Evidence[] {
  return OUGHT_TO_AGREE.flatMap((key) => {
    const known = [...brokerConfigs].filter(([, settings]) => key in settings);
    const byValue = groupBy(known, ([, settings]) => settings[key] ?? 'unset');
    if (byValue.size < 2) return [];
    const values = [...byValue].map(
      ([value, brokers]) => `${value} on ${formatBrokers(brokers.map(([id]) => id))}`,
    );
    return {
      label: `Brokers disagree on ${key}`,
      observed: values.join('; '),
      source: 'DescribeConfigs request',
    };
  });
}

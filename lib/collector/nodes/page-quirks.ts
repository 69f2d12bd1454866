import { union } from 'es-toolkit';
import { oncePer } from '@/lib/analysis/once-per';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { ClusterState } from '@/lib/model/observation';
import { valueOrNull } from '@/lib/model/outcome';
import { QUOTA_KEYS } from '@/lib/model/quota';
import type { NodeSample } from '@/lib/model/samples';
import type { NodeScrape } from '@/lib/model/scrape';

/** Kafka allows no two topics that differ only in `.` against `_`, so this is exact. */
const realTopicNames = oncePer(
  (partitions: PartitionState[]) =>
    new Map(partitions.map(({ topic }) => [topic.replaceAll('.', '_'), topic])),
);

/** Corrects what a metrics page cannot tell by itself, from what the admin API knows. */
export function correctSample(sample: NodeSample, scrape: NodeScrape, cluster: ClusterState): void {
  if (sample.dialect === 'strimzi-reporter') {
    const names = realTopicNames(cluster.partitions);
    for (const each of sample.topics) each.topic = names.get(each.topic) ?? each.topic;
  }
  // Under a request quota our own admin calls have a sensor, so a page without any has lost them.
  const isUnproven = valueOrNull(scrape.outcome)?.unproven?.includes('requestThrottleTime');
  if (
    isUnproven &&
    sample.status === 'read' &&
    sample.role === 'broker' &&
    cluster.quotas?.some(({ key }) => key === QUOTA_KEYS.request)
  ) {
    sample.dropped = union(sample.dropped, ['requestThreadPercent', 'requestThrottleTime']);
  }
}

import {
  planBatching,
  type BatchingPlan,
  type ProducerSettings,
} from '@/lib/analysis/topics/batching';
import { planGrowth, type GrowthPlan } from '@/lib/analysis/topics/growth';
import { produceLoadOf, type TopicSummary } from '@/lib/analysis/topics/topic-summary';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import { InputError } from '@/lib/model/input-error';
import { measured, sum } from '@/lib/model/statistics';
import { loadTopicSummaries, type TopicScope } from './topic-summaries';

export interface PartitionLoad extends Pick<
  PartitionState,
  'partition' | 'leader' | 'replicas' | 'isr'
> {
  recordsPerSec: number | null;
  /** Of the topic's records. */
  share: number | null;
  /** Records times the mean size of a record on the partition's leader: an estimate. */
  bytesPerSec: number | null;
  sizeBytes: number | null;
}

function bytesPerRecordOn(topic: TopicSummary, leader: number | null): number | null {
  const meter = topic.brokers.find(({ brokerId }) => brokerId === leader);
  return meter?.bytesInPerSec && meter.messagesInPerSec
    ? meter.bytesInPerSec / meter.messagesInPerSec
    : topic.bytesPerRecord;
}

/** Null for a topic that neither exists nor had traffic in the range. */
export async function loadTopic(
  scope: TopicScope,
  name: string,
): Promise<{ topic: TopicSummary; partitions: PartitionLoad[] } | null> {
  const [{ topics, partitions: states }, sizes] = await Promise.all([
    loadTopicSummaries(scope, name),
    scope.store.partitionSizes(scope.cluster.id, name),
  ]);
  const [topic] = topics;
  if (!topic) return null;
  const rates = topic.partitionRates ?? [];
  const total = rates.includes(null) ? 0 : sum(measured(rates));
  const partitions = states.map(({ partition, leader, replicas, isr }) => {
    const recordsPerSec = rates[partition] ?? null;
    const recordBytes = bytesPerRecordOn(topic, leader);
    return {
      partition,
      leader,
      replicas,
      isr,
      recordsPerSec,
      share: recordsPerSec !== null && total > 0 ? recordsPerSec / total : null,
      bytesPerSec: recordsPerSec && (recordBytes === null ? null : recordsPerSec * recordBytes),
      sizeBytes: sizes[partition] ?? null,
    };
  });
  return { topic, partitions };
}

export async function loadGrowthPlan(
  { store, cluster, range }: TopicScope,
  topic: TopicSummary,
  after: number,
): Promise<GrowthPlan> {
  const { name, partitions: before } = topic;
  if (before === null) {
    throw new InputError(
      'partitions-unknown',
      `The admin API does not list ${name}, so its partitions are not known.`,
    );
  }
  const [configs, lags, groups] = await Promise.all([
    store.configs(cluster.id, 'topic', name),
    store.groupLag(cluster.id, range, { topic: name }),
    store.groups(cluster.id),
  ]);
  const assigned = groups.filter(({ members }) =>
    members.some(({ assignment }) => assignment.some((each) => each.topic === name)),
  );
  return planGrowth({
    topic: name,
    before,
    after,
    bootstrap: cluster.bootstrap?.[0] ?? null,
    groupIds: [...new Set([...lags, ...assigned].map(({ groupId }) => groupId))].sort(),
    compacted: configs.get(name)?.['cleanup.policy']?.includes('compact') ?? false,
  });
}

export function batchingPlanFor(topic: TopicSummary, settings: ProducerSettings): BatchingPlan {
  const load = produceLoadOf(topic);
  if (!load)
    throw new InputError(
      'no-traffic',
      `No writes to ${topic.name} were measured in this range, so there is nothing to estimate from.`,
    );
  return planBatching(load, settings);
}

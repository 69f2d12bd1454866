import { sum } from 'es-toolkit';
import { measured } from '@/lib/analysis/statistics';
import { summariseTopics, type TopicSummary } from '@/lib/analysis/topics/topic-summary';
import { ownerOf, type WithTeam } from '@/lib/model/teams';
import type { ClusterScope } from './scope';
import { listsTopic, withStandIns } from './team-view/narrowed-store';

/** Keys fall differently once a topic has grown, so its partitions are compared only from then on. */
async function loadRates({ store, cluster, range }: ClusterScope, only?: string) {
  const [rates, marks] = await Promise.all([
    store.partitionRates(cluster.id, range, only),
    store.marks(cluster.id, range),
  ]);
  const grownAt = new Map(
    marks
      .filter(({ kind }) => kind === 'partitions-added')
      .sort((a, b) => a.at - b.at)
      .map(({ topic, at }) => [topic, at]),
  );
  const sinceGrowth = rates.flatMap(({ topic }) => {
    const from = grownAt.get(topic);
    if (from === undefined) return [];
    return store
      .partitionRates(cluster.id, { from, to: range.to }, topic)
      .then(([since]) => [topic, since] as const);
  });
  return { rates, ratesSinceGrowth: new Map(await Promise.all(sinceGrowth)) };
}

/** Every topic ranked by request load, or just one. The leaders are the last in the range. */
export async function loadTopicSummaries(
  scope: ClusterScope,
  only?: string,
): Promise<{ topics: WithTeam<TopicSummary>[]; leaders: Map<string, (number | null)[]> }> {
  const { store, cluster, range } = scope;
  const isUnlisted = await store.isMetricsAlone(cluster.id, range);
  const [leaders, rates, meters, brokers, presence] = await Promise.all([
    isUnlisted
      ? new Map<string, (number | null)[]>()
      : store.partitionLeaders(cluster.id, range, only),
    loadRates(scope, only),
    // A topic's requests are its share of all the batches on a broker.
    withStandIns(store).topicSummaries(cluster.id, range),
    store.brokerSummaries(cluster.id, range, ['produceRequestsPerSec']),
    store.brokerPresence(cluster.id, range),
  ]);
  const topics = summariseTopics({
    leaders,
    ...rates,
    presence,
    meters,
    produceRequestsPerSec: new Map(
      brokers.map(({ id, signals }) => [id, signals.produceRequestsPerSec]),
    ),
    thresholds: cluster.diagnosis.thresholds,
  });
  return {
    topics: topics
      .filter(({ name }) => name === (only ?? name) && listsTopic(store, name))
      .map((topic) => ({ ...topic, team: ownerOf.topic(scope.teams, topic.name) })),
    leaders,
  };
}

/** Every topic, with the size of one copy as it was last read in the range. */
export async function loadTopicList(scope: ClusterScope) {
  const { store, cluster, range } = scope;
  const [{ topics }, brokers] = await Promise.all([
    loadTopicSummaries(scope),
    store.brokerSummaries(cluster.id, range, ['diskUsedBytes']),
  ]);
  // Sizes are stored only when they change, so the disks' figures show whether they were still being read.
  const wereRead = brokers.some(({ signals }) => signals.diskUsedBytes !== null);
  const names = wereRead ? topics.map(({ name }) => name) : [];
  const sizes = await store.sizesOfTopics(cluster.id, names, range.to);
  return topics.map((topic) => {
    const known = measured(sizes.get(topic.name) ?? []);
    return { ...topic, sizeBytes: known.length === topic.partitions ? sum(known) : null };
  });
}

export type ListedTopic = Awaited<ReturnType<typeof loadTopicList>>[number];

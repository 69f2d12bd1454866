import { groupBy } from '@/lib/analysis/group-by';
import { byLag, explainLag, type GroupOnTopic } from '@/lib/analysis/topics/lag';
import { loadTopicSummaries, type TopicScope } from './topic-summaries';

/** The cause of a lag is looked for in this many polls before it was measured: three rounds of offsets. */
const CAUSE_POLLS = 18;

/** Each group's lag on each topic as last measured in the range, with its cause. Worst first. */
export async function loadGroupLag(
  scope: TopicScope,
  only: { topic?: string; groupId?: string } = {},
): Promise<GroupOnTopic[]> {
  const { store, cluster, range } = scope;
  const lags = await store.groupLag(cluster.id, range, only);
  if (lags.length === 0) return [];

  const latest = lags.reduce((at, lag) => Math.max(at, lag.at), 0);
  const lately = { from: latest - CAUSE_POLLS * (cluster.intervalMs ?? 0), to: latest + 1 };
  const [groups, { topics, partitions }, clients] = await Promise.all([
    store.groups(cluster.id),
    loadTopicSummaries({ ...scope, range: lately }, only.topic),
    store.clientSummaries(cluster.id, lately),
  ]);
  const groupOf = new Map(groups.map((group) => [group.groupId, group]));
  const topicOf = new Map(topics.map((topic) => [topic.name, topic]));
  const partitionsOf = groupBy(partitions, ({ topic }) => topic);
  const throttled = clients.filter(({ brokers }) =>
    brokers.some(({ throttledSeconds }) => throttledSeconds > 0),
  );

  return lags
    .map((lag) => {
      const leaders: (number | null)[] = [];
      for (const { partition, leader } of partitionsOf.get(lag.topic) ?? [])
        leaders[partition] = leader;
      return explainLag({
        lag,
        group: groupOf.get(lag.groupId),
        topic: topicOf.get(lag.topic),
        leaders,
        clients: throttled,
      });
    })
    .sort(byLag);
}

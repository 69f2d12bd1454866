import { countLive } from '@/lib/analysis/quotas/commands';
import {
  earlyLimitOf,
  explainThrottlingBySkew,
  isLopsided,
} from '@/lib/analysis/topics/throttling-by-skew';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { ClusterRecord } from '@/lib/model/history';
import type { ClientSeries } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import type { Store } from '@/lib/store/store';
import { loadTopicSummaries } from './topic-summaries';

/** Null for a producer, and for a consumer that is in no group: nothing links those to a topic. */
async function assignedTopics(
  store: Store,
  cluster: ClusterRecord,
  { quotaType, clientId }: ClientSeries,
) {
  if (quotaType !== 'fetch') return null;
  const topics = (await store.groups(cluster.id))
    .flatMap(({ members }) => members)
    .filter((member) => member.clientId === clientId)
    .flatMap(({ assignment }) => assignment.map(({ topic }) => topic));
  return topics.length ? [...new Set(topics)] : null;
}

/** One sentence on how a hot partition makes this client hit its limit early; null if none does. */
export async function loadSkewExplanation(
  store: Store,
  cluster: ClusterRecord,
  range: TimeRange,
  series: ClientSeries,
  topic?: string,
): Promise<string | null> {
  const { quotaType, user, clientId } = series;
  if (!cluster.bootstrap || (quotaType !== 'produce' && quotaType !== 'fetch')) return null;
  const [[client], brokers] = await Promise.all([
    store.clientSummaries(cluster.id, range, { quotaType, user, clientId }),
    store.knownBrokers(cluster.id),
  ]);
  if (!client || !earlyLimitOf(client, countLive(brokers))) return null;

  const [{ topics }, assigned] = await Promise.all([
    loadTopicSummaries({ store, cluster, range }, topic),
    assignedTopics(store, cluster, series),
  ]);
  const lopsided = topics.filter(isLopsided).map((each) => ({
    summary: each,
    hot: { topic: each.name, partition: each.skew?.hotPartition ?? 0 },
  }));
  const states = await store.partitionStatesAt(
    cluster.id,
    range.to,
    lopsided.map(({ hot }) => hot),
  );
  const leaders = new Map(states.map((state) => [partitionName(state), state.leader]));
  return explainThrottlingBySkew({
    client,
    liveBrokers: countLive(brokers),
    topics: lopsided.map(({ summary, hot }) => ({
      ...summary,
      hotLeader: leaders.get(partitionName(hot)) ?? null,
    })),
    linkedTopics: topic === undefined ? assigned : [topic],
  });
}

import { uniq } from 'es-toolkit';
import { answer } from '@/lib/answer/answer';
import {
  assignedPartitions,
  isNarrowed,
  partitionsOfGroup,
  usageRange,
  type Audience,
} from '@/lib/answer/answer-facts';
import { leadWithMoment } from '@/lib/answer/moment';
import { relationOf } from '@/lib/answer/scope';
import type { Finding } from '@/lib/model/finding';
import { QUOTA_KEYS, QUOTA_TYPES } from '@/lib/model/quota';
import type { Answer, TriageQuestion } from '@/lib/model/triage';
import { loadBackfill } from './backfill';
import { presentOf, type ClusterScope } from './scope';

async function loadClients(
  { store, cluster, range }: ClusterScope,
  question: TriageQuestion,
  findings: Finding[],
) {
  const { client, user, group } = question;
  const everyone = () => store.clientSummaries(cluster.id, range);
  // A consumer that is throttled as a user is tied to a topic only if no other user shares its id.
  if (client === undefined && user === undefined) {
    const delaysReading = ({ quotaType }: Finding) =>
      quotaType === 'fetch' || (quotaType === 'request' && group !== undefined);
    return findings.some(delaysReading) ? everyone() : [];
  }
  if (user !== undefined) return everyone();
  const own = await store.clientSummaries(cluster.id, range, { clientId: client });
  return own.some((series) => relationOf(series, question) === 'own') ? own : everyone();
}

async function loadAudience(
  scope: ClusterScope,
  question: TriageQuestion,
  findings: Finding[],
): Promise<Audience> {
  const { store, cluster, range } = scope;
  const { client, topic, group } = question;
  const [quotas, clients, groups, traffic] = await Promise.all([
    store.quotasAt(cluster.id, range.to),
    loadClients(scope, question, findings),
    store.groupsDuring(cluster.id, range),
    topic === undefined ? [] : store.topicSummaries(cluster.id, range, topic),
  ]);
  const assigned = [...assignedPartitions(groups, client), ...partitionsOfGroup(groups, group)].map(
    (partition) => partition.topic,
  );
  const topics = uniq([...(topic === undefined ? [] : [topic]), ...assigned]);
  const partitions =
    topics.length > 0 ? await store.partitionsDuring(cluster.id, range, { topics }) : [];
  const isUnmetered = topic !== undefined && traffic.length === 0;
  const metered = isUnmetered ? await store.topicSummaries(cluster.id, range) : traffic;
  const isUnknown = isUnmetered && !partitions.some((one) => one.topic === topic);
  const listed = isUnknown
    ? await store.partitionLeaders(cluster.id, range)
    : new Map<string, unknown>();
  return {
    clients,
    limited: QUOTA_TYPES.filter((type) => quotas?.some(({ key }) => key === QUOTA_KEYS[type])),
    groups,
    partitions,
    traffic,
    topicsMetered: metered.length > 0,
    topicNames: isUnknown ? [...listed.keys(), ...metered.map((one) => one.topic)] : [],
  };
}

/** With a `moment`, the summary leads with how things stood then. */
export async function loadVerdict(
  scope: ClusterScope & { withoutAdvice?: boolean },
  question: TriageQuestion = {},
  moment?: number,
): Promise<Answer> {
  const { store, cluster, range } = scope;
  const stored = await store.storedRange(
    cluster.id,
    range,
    scope.now ?? presentOf(cluster),
    scope.withoutAdvice,
  );
  const audience = isNarrowed(question)
    ? await loadAudience({ ...scope, range: usageRange(stored) }, question, stored.findings)
    : null;
  const unwatched = cluster.retiredAt !== null && range.to > (cluster.lastPollAt ?? 0);
  const unread = (await loadBackfill(scope))?.unread;
  const whole = answer({ ...stored, question, audience, unwatched, unread });
  if (moment === undefined || range.from === range.to) return whole;
  return leadWithMoment(
    await loadVerdict({ ...scope, range: { from: moment, to: moment } }, question),
    whole,
  );
}

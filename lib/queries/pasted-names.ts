import type { QuestionKind } from '@/lib/model/triage';
import { withNamesAsMeant } from '@/lib/text/pasted-name';
import type { ClusterScope } from './scope';

async function knownNames({ store, cluster, range }: ClusterScope, kind: QuestionKind) {
  // Kafka allows neither spaces nor quotes in a topic's name.
  if (kind === 'topic') return [];
  const groups = await store.groupsDuring(cluster.id, range);
  if (kind === 'group') {
    return [...groups, ...(await store.groups(cluster.id))].map(({ groupId }) => groupId);
  }
  const [seen, quotaChanges] = await Promise.all([
    store.clientIdentities(cluster.id),
    store.quotaChanges(cluster.id, { from: 0, to: Math.max(range.to, cluster.lastPollAt ?? 0) }),
  ]);
  const identities = [...seen, ...quotaChanges.map(({ entity }) => entity)];
  if (kind === 'user') return identities.map(({ user }) => user);
  const members = groups.flatMap((group) => group.members);
  return [...identities, ...members].map(({ clientId }) => clientId);
}

export const withPastedNames = <Question extends object>(
  scope: ClusterScope,
  question: Question,
): Promise<Question> => withNamesAsMeant(question, (kind) => knownNames(scope, kind));

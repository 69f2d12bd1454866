import { uniq } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { ClientIdentity } from '@/lib/model/quota';
import { closenessTo, partitionMeantBy, type FoundName } from '@/lib/text/name-search';
import type { ClusterScope } from './scope';

/** Names that hold the text: whole matches first, then those that start with it, then the shortest. */
export async function findNames(
  { store, cluster, range }: ClusterScope,
  text: string,
  limit: number,
): Promise<FoundName[]> {
  const [identities, partitions, groups, brokers, topicRates] = await Promise.all([
    store.clientIdentities(cluster.id),
    store.partitions(cluster.id),
    store.groups(cluster.id),
    cluster.bootstrap
      ? store.knownBrokers(cluster.id)
      : store
          .brokerSummaries(cluster.id, range)
          .then((nodes) => nodes.filter(({ role }) => role === 'broker')),
    cluster.bootstrap ? [] : store.topicSummaries(cluster.id, range),
  ]);
  const named = (kind: FoundName['kind'], names: (string | null)[]): FoundName[] =>
    uniq(names).flatMap((name) => (name === null ? [] : [{ kind, name, detail: null }]));
  const partition = partitionMeantBy(text);
  const all = [
    ...named(
      'client',
      identities.map(({ clientId }) => clientId),
    ),
    ...named(
      'user',
      identities.map(({ user }) => user),
    ),
    ...named(
      'topic',
      [...partitions, ...topicRates].map(({ topic }) => topic),
    ),
    ...named(
      'group',
      groups.map(({ groupId }) => groupId),
    ),
    ...named(
      'partition',
      partition ? partitions.map(partitionName).filter((n) => n.toLowerCase() === partition) : [],
    ),
    ...brokers.map(({ id, host }): FoundName => ({
      kind: 'broker',
      name: String(id),
      detail: host,
    })),
  ];

  const closeness = closenessTo(text);
  return all
    .flatMap((found) => {
      const rank = closeness(found);
      return rank === null ? [] : { found, rank };
    })
    .sort(
      (a, b) => a.rank - b.rank || (text.trim() ? a.found.name.length - b.found.name.length : 0),
    )
    .slice(0, limit)
    .map(({ found }) => found);
}

type SeenKind = 'client' | 'user' | 'topic' | 'group';

/** At most this share of a name's letters may differ for it to be offered. */
const MOST_DIFFERENT = 0.4;
const MOST_SIMILAR = 3;

/** Every name of one kind that the brokers reported at some time in the range. */
async function namesSeen({ store, cluster: { id }, range }: ClusterScope, kind: SeenKind) {
  if (kind === 'group') return (await store.groupsDuring(id, range)).map(({ groupId }) => groupId);
  if (kind === 'topic') {
    const listed = [...(await store.partitionLeaders(id, range)).keys()];
    return listed.length > 0
      ? listed
      : (await store.topicSummaries(id, range)).map(({ topic }) => topic);
  }
  const clients = await store.clientSummaries(id, range);
  if (kind === 'user') return clients.flatMap(({ user }) => user ?? []);
  const members = (await store.groupsDuring(id, range)).flatMap((group) => group.members);
  return [...clients, ...members].flatMap(({ clientId }) => clientId ?? []);
}

function nearest(name: string, seen: string[]): string[] {
  const wanted = name.toLowerCase();
  const differenceOf = (other: string) => {
    const lower = other.toLowerCase();
    const edits = distance(wanted, lower) / Math.max(wanted.length, lower.length);
    return lower.includes(wanted) ? Math.min(edits, MOST_DIFFERENT) : edits;
  };
  return uniq(seen)
    .map((other) => ({ other, difference: differenceOf(other) }))
    .filter(({ difference }) => difference <= MOST_DIFFERENT)
    .sort((a, b) => a.difference - b.difference || (a.other < b.other ? -1 : 1))
    .slice(0, MOST_SIMILAR)
    .map(({ other }) => other);
}

/** Null if the name was seen in the range. Otherwise those that were, and that it may be a slip for. */
export async function checkName(scope: ClusterScope, kind: SeenKind, name: string) {
  const seen = await namesSeen(scope, kind);
  return seen.includes(name) ? null : { kind, name, similar: nearest(name, seen) };
}

export type UnseenName = NonNullable<Awaited<ReturnType<typeof checkName>>>;

/** Those of a client id and a user that were not seen in the range. */
export async function checkClient(
  scope: ClusterScope,
  { clientId, user }: Partial<ClientIdentity>,
) {
  const checks = await Promise.all([
    clientId ? checkName(scope, 'client', clientId) : null,
    user ? checkName(scope, 'user', user) : null,
  ]);
  return checks.filter((unseen) => unseen !== null);
}

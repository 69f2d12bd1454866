import { uniq } from 'es-toolkit';
import { memberRelation, isDefaultClientId } from '@/lib/analysis/topics/member-relation';
import { groupsOf, type Spell } from '@/lib/model/finding';
import type { ClientIdentity, QuotaType } from '@/lib/model/quota';
import type { TriageQuestion } from '@/lib/model/triage';
import type { Audience } from './answer-facts';

/** `maybe` is where Kafka does not show enough to tell. */
export type Relation = 'own' | 'maybe' | 'other';

export const closest = (relations: Relation[]): Relation =>
  (['own', 'maybe'] as const).find((one) => relations.includes(one)) ?? 'other';

/** The client ids of each group's members in the range. Those of a stopped group come from its findings. */
export function membersOfGroups({ groups }: Audience, spells: Spell[]): Map<string, Set<string>> {
  const members = new Map<string, Set<string>>();
  const add = (group: string, ids: string[]) =>
    members.set(group, new Set([...(members.get(group) ?? []), ...ids]));
  for (const group of groups)
    add(
      group.groupId,
      group.members.map(({ clientId }) => clientId),
    );
  for (const spell of spells)
    for (const group of groupsOf(spell)) add(group, spell.reach.clients ?? []);
  return members;
}

/** Whether a quota series counts the reading of a member with this client id. */
export function seriesOfMember(
  clientId: string,
  series: ClientIdentity & { quotaType?: QuotaType },
  { clients }: Pick<Audience, 'clients'>,
): Relation {
  const { quotaType } = series;
  // A request quota also delays producers, so only the member's own id is a reason to name one.
  const delaysReading =
    quotaType === 'fetch' || (quotaType === 'request' && (series.clientId ?? '') === clientId);
  if (!delaysReading) return 'other';
  const seen = clients.filter((one) => one.quotaType === quotaType);
  return memberRelation(clientId, series, seen);
}

/** The groups that the client or user is, or may be, a member of. Kafka does not say as whom a member signed in. */
export function groupsOfClient(
  { client, user }: TriageQuestion,
  audience: Audience,
  members: Map<string, Set<string>>,
): Map<string, Relation> {
  const ofUser = audience.clients.filter((series) => series.user === user);
  const ids =
    client === undefined ? uniq(ofUser.flatMap(({ clientId }) => clientId ?? [])) : [client];
  const relations = new Map<string, Relation>();
  for (const id of ids) {
    const groups = [...members].filter(([, own]) => own.has(id)).map(([group]) => group);
    const others = audience.clients.filter(
      (one) => one.clientId === id && one.user && one.user !== user,
    );
    const isShared =
      (isDefaultClientId(id) && groups.length > 1) || (user !== undefined && others.length > 0);
    for (const group of groups)
      relations.set(group, closest([relations.get(group) ?? 'other', isShared ? 'maybe' : 'own']));
  }
  return relations;
}

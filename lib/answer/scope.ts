import { uniq } from 'es-toolkit';
import { memberRelation } from '@/lib/analysis/topics/member-relation';
import { standsForOthers, throttledUsage } from '@/lib/causes/client-throttled';
import { leadersOf, partitionName } from '@/lib/model/admin-snapshot';
import {
  groupsOf,
  type BlindSpot,
  type Finding,
  type Spell,
  type Traffic,
} from '@/lib/model/finding';
import type { ClientIdentity } from '@/lib/model/quota';
import type { TriageQuestion } from '@/lib/model/triage';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import {
  assignedPartitions,
  followersServing,
  partitionsOfGroup,
  type Audience,
} from './answer-facts';
import {
  closest,
  groupsOfClient,
  membersOfGroups,
  seriesOfMember,
  type Relation,
} from './group-members';
import { nearestNames } from './nearest-names';

/** A topic can be what a client is throttled for if, at its peak, it carried this much of the client's bytes. */
const LEAST_OF_USAGE = 0.3;

export function relationOf(tags: Partial<ClientIdentity>, question: TriageQuestion): Relation {
  const compared = [
    [tags.clientId, question.client],
    [tags.user, question.user],
  ].filter(([tag, asked]) => typeof tag === 'string' && asked !== undefined);
  if (compared.length === 0) return 'maybe';
  return compared.every(([tag, asked]) => tag === asked) ? 'own' : 'other';
}

/** What the range showed, besides the audience. */
interface Seen {
  /** There was no quota, and so no client had a name. */
  ruledOut: boolean;
  /** The admin API was not asked in it. */
  metricsAlone: boolean;
  /** Some broker's clients were out of sight at its end. */
  blind: boolean;
  /** Of the findings that bear on it. */
  spells: Spell[];
  /** Those of them that only some consumer groups feel. */
  ofGroups: Spell[];
  /** The consumer groups were read at its end. */
  seesGroups: boolean;
}

/** The part of the cluster that a question is about. */
export interface Scope {
  /** Such as `client “checkout”`; null for the whole cluster. */
  name: Words | null;
  /** Says that the name was not seen, so that the answer is about the cluster. */
  unseen: Words | null;
  /** Null for all, as are the next two. */
  brokers: number[] | null;
  topics: string[] | null;
  traffic: Traffic | null;
  /** Kafka would have shown traffic of the other kind. */
  seesOtherTraffic?: boolean;
  /** The brokers are known only from the traffic that was seen on them. */
  inferred: boolean;
  relationTo(throttling: Finding, spell: Spell): Relation;
  /** The consumer groups of the one who asks. Null where all may be told of, as for a topic. */
  groups: Map<string, Relation> | null;
  blindSpots: BlindSpot[];
  suggestions: TriageQuestion[];
}

const WHOLE_CLUSTER: Scope = {
  name: null,
  unseen: null,
  brokers: null,
  topics: null,
  traffic: null,
  inferred: false,
  relationTo: () => 'own',
  groups: null,
  blindSpots: [],
  suggestions: [],
};

const spot = (kind: BlindSpot['kind'], summary: Words, essential: boolean): BlindSpot => ({
  kind,
  summary,
  brokers: [],
  essential,
});

const orAll = (ids: number[]) => (ids.length > 0 ? uniq(ids).sort((a, b) => a - b) : null);

export const touches = <T>(scoped: T[] | null, reached: T[] | null): boolean =>
  !scoped || !reached?.length || reached.some((item) => scoped.includes(item));

/** Whether the topic had the traffic, on a broker that throttled the client, to be what it was throttled for. */
export function couldCarry(
  { quotaType }: Finding,
  { worst, reach }: Spell,
  { traffic }: Pick<Audience, 'traffic'>,
): boolean {
  const throttled = throttledUsage(worst.facts) ?? reach.brokers.map((id) => ({ id, usage: null }));
  return throttled.some(({ id, usage }) => {
    const on = traffic.find(({ brokerId }) => brokerId === id);
    if (!on) return false;
    const [written, read] = [on.peakBytesInPerSec, on.peakBytesOutPerSec];
    if (quotaType !== 'produce' && quotaType !== 'fetch') return written !== 0 || read !== 0;
    const peak = quotaType === 'produce' ? written : (read ?? 0);
    return peak === null || (peak > 0 && peak >= LEAST_OF_USAGE * (usage ?? 0));
  });
}

function topicScope(topic: string, audience: Audience): Scope {
  const partitions = audience.partitions.filter((partition) => partition.topic === topic);
  const known = partitions.length > 0 || audience.traffic.length > 0;
  const busy = audience.traffic.filter(
    (on) => partitions.length === 0 || on.peakBytesInPerSec || on.peakBytesOutPerSec,
  );
  const read = audience.groups.flatMap(({ members }) =>
    members.flatMap(({ assignment }) => assignment.filter((one) => one.topic === topic)),
  );
  const name = named.topic(topic);
  const unseen = known ? null : say`No ${name} was seen in this range.`;
  return {
    name,
    unseen,
    brokers: orAll([
      ...leadersOf(partitions),
      ...followersServing(read),
      ...busy.map(({ brokerId }) => brokerId),
    ]),
    topics: [topic],
    traffic: null,
    inferred: partitions.length === 0,
    relationTo(finding, spell) {
      const { quotaType } = finding;
      const { clientId, user = null } = spell.subject;
      if (!known || quotaType === 'mutation') return 'other';
      const reads = quotaType === 'fetch' ? assignedPartitions(audience.groups, clientId) : [];
      if (clientId !== undefined && reads.length > 0) {
        const seen = audience.clients.filter((series) => series.quotaType === quotaType);
        const isMember = memberRelation(clientId, { clientId, user }, seen) === 'own';
        const readsIt = reads.some((partition) => partition.topic === topic);
        if (isMember) return readsIt ? 'own' : 'other';
        if (readsIt) return 'maybe';
      }
      return !audience.topicsMetered || couldCarry(finding, spell, audience) ? 'maybe' : 'other';
    },
    groups: null,
    blindSpots: unseen ? [spot('coverage', unseen, true)] : [],
    suggestions: known ? [] : nearestNames(topic, audience.topicNames).map((topic) => ({ topic })),
  };
}

/** Says why a name that has no series of its own can or cannot be answered for. */
function unseenClient(
  name: Words,
  question: TriageQuestion,
  audience: Audience,
  { ruledOut, metricsAlone, blind, ofGroups }: Seen,
): Partial<Scope> {
  const { client, user = '' } = question;
  const members = [...membersOfGroups(audience, ofGroups).values()].flatMap((ids) => [...ids]);
  const visible = audience.clients.flatMap(
    (series) => (client === undefined ? series.user : series.clientId) ?? [],
  );
  const hidden = audience.clients.some((series) => relationOf(series, question) === 'maybe');
  const hiding =
    client === undefined
      ? 'Quotas by client id make Kafka report client ids, not users.'
      : 'A user quota makes Kafka report the user and hide its client ids.';
  const restsOnAll = say`${hiding} The answer for ${name} rests on all who could be it.`;
  if (client !== undefined && question.user === undefined && members.includes(client)) {
    return { blindSpots: hidden ? [spot('client-throttled', restsOnAll, false)] : [] };
  }
  const notSeen = say`No ${name} was seen in this range.`;
  const namesNobody = metricsAlone && !blind && audience.clients.length === 0;
  if (ruledOut || namesNobody || (hidden && visible.length === 0)) {
    const why = ruledOut
      ? 'Without a quota, Kafka reports no client or user.'
      : namesNobody
        ? 'The metrics name no client at all, and Kafka names them only under a quota.'
        : hiding;
    const unseen = say`${notSeen} ${why} So this answer is about the whole cluster.`;
    return { unseen, blindSpots: [spot('client-throttled', unseen, false)] };
  }
  const why = blind
    ? 'Not every broker could be read in it, though.'
    : hidden
      ? `${hiding} If that applies, ask by its ${client === undefined ? 'client id' : 'user'}.`
      : 'Check the spelling. Kafka reports a client only for the kinds of quota that are set, and for an hour after its last request.';
  const unseen = say`${notSeen} ${why}`;
  const suggestions =
    client === undefined
      ? nearestNames(user, visible).map((user) => ({ user }))
      : nearestNames(client, [...visible, ...members]).map((client) => ({ client }));
  return { unseen, blindSpots: [spot('coverage', unseen, true)], suggestions };
}

function clientScope(question: TriageQuestion, audience: Audience, seen: Seen): Scope {
  const { ruledOut } = seen;
  const name = named.client({ user: question.user, clientId: question.client });
  const own = audience.clients.filter((series) => relationOf(series, question) === 'own');
  const active = own.flatMap(({ quotaType, brokers }) =>
    brokers
      .filter(({ peakUsage, throttledSeconds }) => peakUsage || throttledSeconds)
      .map((on) => ({ ...on, quotaType })),
  );
  // Any broker may answer a client's metadata requests, so thread time alone does not show who serves it.
  const withData = active.filter(
    ({ quotaType }) => quotaType === 'produce' || quotaType === 'fetch',
  );
  const assigned = assignedPartitions(audience.groups, question.client);
  const reads = new Set(assigned.map(partitionName));
  const readFrom = leadersOf(
    audience.partitions.filter((partition) => reads.has(partitionName(partition))),
  );
  const writes = withData.some(({ quotaType }) => quotaType === 'produce');
  const fetches = reads.size > 0 || withData.some(({ quotaType }) => quotaType === 'fetch');
  const idle = own.length > 0 && !ruledOut && active.length === 0 && reads.size === 0;
  return {
    name,
    unseen: null,
    brokers: ruledOut
      ? null
      : orAll([
          ...withData.map(({ brokerId }) => brokerId),
          ...readFrom,
          ...followersServing(assigned),
        ]),
    topics: reads.size > 0 && !writes ? uniq(assigned.map(({ topic }) => topic)) : null,
    traffic: writes === fetches ? null : writes ? 'produce' : 'fetch',
    seesOtherTraffic: audience.limited.includes(writes ? 'fetch' : 'produce'),
    inferred: true,
    relationTo(finding, { subject }) {
      if (standsForOthers(finding)) {
        return active.some(({ throttledSeconds }) => throttledSeconds > 0) ? 'own' : 'other';
      }
      const relation = relationOf(subject, question);
      const countedApart = active.some(({ quotaType }) => quotaType === finding.quotaType);
      return relation === 'maybe' && countedApart ? 'other' : relation;
    },
    groups: groupsOfClient(question, audience, membersOfGroups(audience, seen.ofGroups)),
    blindSpots: idle
      ? [spot('client-side', say`No traffic from ${name} was seen in this range.`, false)]
      : [],
    suggestions: [],
    ...(own.length === 0 &&
      !seen.spells.some(({ subject }) => relationOf(subject, question) === 'own') &&
      unseenClient(name, question, audience, seen)),
  };
}

function groupScope(
  group: string,
  audience: Audience,
  { ofGroups, seesGroups, metricsAlone }: Seen,
): Scope {
  const name = named.group(group);
  const known = membersOfGroups(audience, ofGroups);
  const members = [...(known.get(group) ?? [])];
  const assigned = partitionsOfGroup(audience.groups, group);
  const reads = new Set(assigned.map(partitionName));
  const troubled = ofGroups.filter((spell) => groupsOf(spell).includes(group));
  const topics = uniq([
    ...assigned.map(({ topic }) => topic),
    ...troubled.flatMap(({ reach }) => reach.topics ?? []),
  ]);
  const why = seesGroups
    ? 'Check the spelling, and that ACLs let Brakelight describe it.'
    : metricsAlone
      ? 'Consumer groups come from the admin API, which was not read at that time. Ask by its topic or client id.'
      : 'The consumer groups could not all be read, though.';
  const unseen = known.has(group) ? null : say`No ${name} was seen in this range. ${why}`;
  const relationOfSeries = (series: Parameters<typeof seriesOfMember>[1]) =>
    closest(members.map((id) => seriesOfMember(id, series, audience)));
  return {
    name,
    unseen,
    brokers: orAll([
      ...leadersOf(audience.partitions.filter((one) => reads.has(partitionName(one)))),
      ...followersServing(assigned),
    ]),
    topics: topics.length > 0 ? topics : null,
    traffic: 'fetch',
    seesOtherTraffic: true,
    inferred: reads.size === 0,
    relationTo(finding, { subject: { clientId = null, user = null } }) {
      if (!standsForOthers(finding))
        return relationOfSeries({ clientId, user, quotaType: finding.quotaType });
      const throttled = audience.clients.filter(({ brokers }) =>
        brokers.some(({ throttledSeconds }) => throttledSeconds > 0),
      );
      return closest(throttled.map(relationOfSeries));
    },
    groups: new Map([[group, 'own']]),
    blindSpots: unseen ? [spot('coverage', unseen, true)] : [],
    suggestions: unseen ? nearestNames(group, [...known.keys()]).map((group) => ({ group })) : [],
  };
}

/** Who asks: a client or user, a group, or the one as a member of the other. */
function askerScope(question: TriageQuestion, audience: Audience, seen: Seen): Scope | null {
  const group = question.group === undefined ? null : groupScope(question.group, audience, seen);
  if (question.client === undefined && question.user === undefined) return group;
  const client = clientScope(question, audience, seen);
  if (!group) return client;
  return {
    ...client,
    name: say`${client.name ?? ''} with ${group.name ?? ''}`,
    unseen: client.unseen ?? group.unseen,
    groups: group.groups,
    blindSpots: [...client.blindSpots, ...group.blindSpots],
    suggestions: [...client.suggestions, ...group.suggestions],
  };
}

export function scopeOf(question: TriageQuestion, audience: Audience | null, seen: Seen): Scope {
  if (!audience) return WHOLE_CLUSTER;
  const topic = question.topic === undefined ? null : topicScope(question.topic, audience);
  const client = askerScope(question, audience, seen);
  if (!client) return topic ?? WHOLE_CLUSTER;
  if (!topic) return client;
  return {
    ...client,
    name: say`${client.name ?? ''} on ${topic.name ?? ''}`,
    unseen: client.unseen ?? topic.unseen,
    brokers: topic.brokers ?? client.brokers,
    inferred: topic.inferred || !topic.brokers,
    topics: topic.topics,
    blindSpots: [...client.blindSpots, ...topic.blindSpots],
    suggestions: [...client.suggestions, ...topic.suggestions].map((one) => ({
      ...question,
      ...one,
    })),
  };
}

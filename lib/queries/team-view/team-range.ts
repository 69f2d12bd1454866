import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { wasThrottled } from '@/lib/analysis/quotas/client-usage';
import { followersServing, usageRange, type StoredRange } from '@/lib/answer/answer-facts';
import { couldCarry } from '@/lib/answer/scope';
import type { TeamInRange } from '@/lib/answer/team-scope';
import { standsForOthers } from '@/lib/causes/client-throttled';
import { leadersOf, partitionName } from '@/lib/model/admin-snapshot';
import { groupsOf, type Finding } from '@/lib/model/finding';
import { describeTeams } from '@/lib/model/teams';
import type { TimeRange } from '@/lib/model/time-range';
import type { Store } from '@/lib/store/store';
import { namesAClient, troubleFor } from './findings';
import type { Names } from './names';
import { marksFor } from './words';

/** Where the team's clients, topics and groups were. */
export async function loadPresence(store: Store, id: number, range: TimeRange, names: Names) {
  const [allClients, allGroups, allMeters, leaders] = await Promise.all([
    store.clientSummaries(id, range),
    store.groupsDuring(id, range),
    store.topicSummaries(id, range),
    store.partitionLeaders(id, range),
  ]);
  const clients = allClients.filter(names.ownsClient);
  const groups = allGroups.filter(({ groupId }) => names.ownsGroup(groupId));
  const meters = allMeters.filter(({ topic }) => names.ownsTopic(topic));
  const assigned = groups.flatMap(({ members }) => members.flatMap(({ assignment }) => assignment));
  const read = new Set(assigned.map(({ topic }) => topic));
  const topics = uniq([...[...leaders.keys()].filter(names.ownsTopic), ...read]);
  const states = topics.length > 0 ? await store.partitionsDuring(id, range, { topics }) : [];
  const reads = new Set(assigned.map(partitionName));
  const used = states.filter((one) => names.ownsTopic(one.topic) || reads.has(partitionName(one)));
  // Any broker may answer a client's metadata requests, so thread time does not show who serves it.
  const withData = clients.filter(
    ({ quotaType }) => quotaType === 'produce' || quotaType === 'fetch',
  );
  const brokers = uniq([
    ...leadersOf(used),
    ...followersServing(assigned),
    ...meters.map(({ brokerId }) => brokerId),
    ...withData.flatMap((client) =>
      client.brokers.flatMap((on) => (on.peakUsage || on.throttledSeconds ? on.brokerId : [])),
    ),
  ]).sort((a, b) => a - b);
  const knowsWrites =
    names.teams.every((team) => team.topics.length > 0) ||
    clients.some(({ quotaType }) => quotaType === 'produce');
  const isSeen = clients.length + groups.length + meters.length + used.length > 0;
  return {
    read,
    groups: groups.map(({ groupId }) => groupId),
    brokers: knowsWrites && brokers.length > 0 ? brokers : null,
    isSeen,
    /** Whether the throttled client can have been writing or reading the team's topics. */
    mayCarry: (finding: Finding) =>
      allMeters.length === 0
        ? used.length > 0
        : [...groupBy(meters, ({ topic }) => topic).values()].some((traffic) =>
            finding.spells.some((spell) => couldCarry(finding, spell, { traffic })),
          ),
    /** Kafka reports clients here, and none is the team's. */
    isAbsent:
      !isSeen &&
      allClients.some(({ clientId }) => clientId) &&
      names.teams.every(({ users }) => users.length === 0 || allClients.some(({ user }) => user)),
    isThrottled: clients.some(wasThrottled),
  };
}

/** All that `answer` needs to speak for the team, and no name that is not the team's. */
export async function teamRange(
  store: Store,
  id: number,
  stored: StoredRange,
  names: Names,
): Promise<StoredRange> {
  const { read, groups, brokers, isSeen, isThrottled, mayCarry } = await loadPresence(
    store,
    id,
    usageRange(stored),
    names,
  );
  const trouble = troubleFor(names, read);
  const doubtful = stored.findings.filter(
    (one) =>
      one.kind === 'client-throttled' &&
      one.quotaType !== 'mutation' &&
      !trouble.reaches(one) &&
      names.mayRun(one.subject) &&
      mayCarry(one),
  );
  const findings = [...trouble.findings(stored.findings), ...doubtful.map(trouble.asDoubt)];
  const places = findings.flatMap(({ spells }) => spells);
  const ownGroups = stored.findings
    .flatMap(({ spells }) => spells.flatMap(groupsOf))
    .filter(names.ownsGroup);

  function relationTo(finding: Finding) {
    if (standsForOthers(finding)) return isThrottled ? 'own' : 'other';
    if (doubtful.includes(finding)) return 'maybe';
    const { subject, quotaType } = finding;
    return namesAClient(subject) ? names.relationTo(subject, quotaType) : 'maybe';
  }
  const relations = new Map(stored.findings.map((one) => [one.id, relationTo(one)] as const));
  const withoutNames = ({ brokers }: Finding['reach']) => ({
    subject: {},
    reach: { brokers, topics: null },
  });
  const nothing = { at: 0, facts: null, version: 1, settings: '', intensity: 0, delayMs: null };

  const team: TeamInRange = {
    name: describeTeams(names.teams),
    isSeen: isSeen || ownGroups.length > 0 || [...relations.values()].includes('own'),
    brokers,
    topics: names.teams.every(({ topics }) => topics.length > 0)
      ? uniq(places.flatMap(({ reach }) => reach.topics ?? []))
      : null,
    groups: uniq([...groups, ...ownGroups]),
    relationTo: (finding) => relations.get(finding.id) ?? 'other',
    owns: (subject) => namesAClient(subject) && names.ownsClient(subject),
    elsewhere: stored.findings
      .filter((one) => !trouble.reaches(one) && !doubtful.includes(one))
      .map((one) => ({
        ...one,
        ...withoutNames(one.reach),
        key: one.kind,
        spells: one.spells.map((spell) => ({
          ...spell,
          ...withoutNames(spell.reach),
          worst: nothing,
          last: nothing,
        })),
      })),
  };
  return {
    range: stored.range,
    now: stored.now,
    findings,
    coverage: trouble.coverage(stored.coverage),
    marks: marksFor(stored.marks, names),
    quotaEdits: stored.quotaEdits.filter(names.seesRule),
    quotaSetup: stored.quotaSetup && {
      ...stored.quotaSetup,
      quotas: stored.quotaSetup.quotas.filter(names.seesRule),
    },
    team,
  };
}

import { sortBy, uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { CAUSES, isAdvisory, makesSlow } from '@/lib/causes/causes';
import { standsForOthers } from '@/lib/causes/client-throttled';
import { partitionName } from '@/lib/model/admin-snapshot';
import { groupsOf, subjectOfClient } from '@/lib/model/finding';
import type { Finding, Spell, Subject, Traffic } from '@/lib/model/finding';
import { ownerOf, type Team } from '@/lib/model/teams';
import { coveredMs, type TimeRange } from '@/lib/model/time-range';
import type { Audience } from '../answer-facts';
import { seriesOfMember } from '../group-members';

export const HURT_KINDS = ['client', 'group', 'topic'] as const;

/** Who was there during an incident, and in the minute before it. */
export interface Bystanders extends Pick<Audience, 'clients' | 'groups' | 'partitions'> {
  traffic: (Audience['traffic'][number] & { topic: string })[];
  /** They are only those of some teams. */
  isTeamView: boolean;
}

export interface Hurt {
  kind: (typeof HURT_KINDS)[number];
  subject: Subject;
  team: string | null;
  /** A finding names it. Otherwise it only used what was in trouble, for at most that long. */
  certain: boolean;
  /** The titles of the troubles. */
  troubles: string[];
  since: number;
  until: number;
  /** Without the time between its spells, or out of sight. */
  durationMs: number;
}

export interface Harm {
  /** Those that are certain first, then the longest. One may stand in both parts. */
  hurt: Hurt[];
  /** Time in which several of a team's names were hurt counts once. */
  teams: { team: string; certainMs: number | null; atMostMs: number }[];
  /** Where the evidence ends. */
  caveats: string[];
}

type Victim = Pick<Hurt, 'kind' | 'subject' | 'certain'>;

const victims = {
  groups: (names: string[], certain: boolean) =>
    uniq(names).map((group): Victim => ({ kind: 'group', subject: { group }, certain })),
  topics: (names: string[], certain: boolean) =>
    uniq(names).map((topic): Victim => ({ kind: 'topic', subject: { topic }, certain })),
};

const trafficOf = ({ kind }: Finding, { reach }: Spell) => reach.traffic ?? CAUSES[kind].hurts;

/** The brokers whose every client felt it. The others that a lost broker reaches only lack a follower. */
function troubledBrokers({ kind }: Finding, { subject, reach }: Spell): number[] {
  if (kind === 'broker-down') return subject.broker === undefined ? [] : [subject.broker];
  return makesSlow(kind) && !reach.topics && !reach.groups ? reach.brokers : [];
}

/** Only then do the traffic by topic and the partitions' leaders bear on who was hurt. */
export const troublesBrokers = (finding: Finding): boolean =>
  finding.spells.some((spell) => troubledBrokers(finding, spell).length > 0);

type Member = Bystanders['groups'][number]['members'][number];

const groupsWith = ({ groups }: Bystanders, test: (member: Member) => boolean) =>
  victims.groups(
    groups.filter(({ members }) => members.some(test)).map(({ groupId }) => groupId),
    false,
  );

function usersOfBrokers(brokers: number[], hurts: readonly Traffic[], seen: Bystanders): Victim[] {
  const isTroubled = (id: number | null) => id !== null && brokers.includes(id);
  const [writes, reads] = [hurts.includes('produce'), hurts.includes('fetch')];
  const clients = seen.clients.filter(
    ({ quotaType, grouped, brokers: used }) =>
      !grouped &&
      hurts.some((traffic) => traffic === quotaType) &&
      used.some(({ brokerId, peakUsage }) => peakUsage && isTroubled(brokerId)),
  );
  const topics = seen.traffic.filter(
    (on) =>
      isTroubled(on.brokerId) &&
      ((writes && on.peakBytesInPerSec) || (reads && on.peakBytesOutPerSec)),
  );
  const led = new Set(
    seen.partitions.filter(({ leader }) => isTroubled(leader)).map(partitionName),
  );
  const readsThere = ({ assignment }: Member) =>
    assignment.some((one) => led.has(partitionName(one)) || one.servedBy?.some(isTroubled));
  return [
    ...clients.map((client): Victim => ({
      kind: 'client',
      subject: subjectOfClient(client),
      certain: false,
    })),
    ...(reads ? groupsWith(seen, readsThere) : []),
    ...victims.topics(
      topics.map(({ topic }) => topic),
      false,
    ),
  ];
}

function victimsOf(finding: Finding, spell: Spell, seen: Bystanders): Victim[] {
  const { kind, quotaType } = finding;
  const { subject, reach } = spell;
  if (kind === 'client-throttled') {
    if (standsForOthers(finding)) return [];
    const series = { clientId: subject.clientId || null, user: subject.user ?? null, quotaType };
    return [
      { kind: 'client', subject: subjectOfClient(series), certain: true },
      ...groupsWith(seen, ({ clientId }) => seriesOfMember(clientId, series, seen) !== 'other'),
    ];
  }
  if (groupsOf(spell).length > 0) return victims.groups(groupsOf(spell), true);
  const { topics } = reach;
  if (!topics) {
    const brokers = troubledBrokers(finding, spell);
    return brokers.length > 0 ? usersOfBrokers(brokers, trafficOf(finding, spell), seen) : [];
  }
  const stopsReading = makesSlow(kind) && trafficOf(finding, spell).includes('fetch');
  const readsThem = ({ assignment }: Member) =>
    assignment.some(({ topic }) => topics.includes(topic));
  // A missing copy alone puts a topic at risk, and delays nobody.
  return [
    ...victims.topics(topics, makesSlow(kind)),
    ...(stopsReading ? groupsWith(seen, readsThem) : []),
  ];
}

function caveatsOf(held: [Finding, Spell][], hurt: Hurt[], seen: Bystanders): string[] {
  const any = (test: (finding: Finding, spell: Spell) => unknown) =>
    held.some((each) => test(...each));
  const ofBrokers = any((finding, spell) => troubledBrokers(finding, spell).length);
  const lacks = (some: unknown[]) => !seen.isTeamView && some.length === 0;
  return [
    hurt.some(({ certain }) => !certain) &&
      'Those that may have been hurt depended on what was in trouble at about that time. Kafka does not measure the delay of each.',
    seen.isTeamView && 'Only your team’s clients, groups and topics are listed.',
    ofBrokers &&
      (lacks(seen.clients)
        ? 'No client can be named, as none is on record for that time. Kafka reports clients only once some quota is set.'
        : 'Kafka reports a client only for the kinds of quota that are set, so others may be missing.'),
    ofBrokers && lacks(seen.traffic) && 'No traffic by topic is on record for that time.',
    ofBrokers && lacks(seen.groups) && 'No consumer group is on record for that time.',
    any(({ kind }, { reach }) => makesSlow(kind) && reach.topics) &&
      'Kafka does not say which clients write to a topic, so its producers cannot be named.',
    any(({ kind }) => kind === 'connections-limited' || kind === 'logins-failing') &&
      'Kafka does not say which clients were kept from connecting.',
    any(standsForOthers) && 'More clients were throttled than are named. The Clients page has all.',
    any((_, { startSeen, end }) => !startSeen || end === 'unseen') &&
      'Time in which the trouble was out of sight is not counted, so it may have lasted longer.',
    any((_, { end }) => end === null) && 'Times are as of the last poll that saw the trouble.',
  ].filter((caveat) => caveat !== false);
}

const timeHeld = ({ since, until, holdsUntil, end }: Spell): TimeRange => ({
  from: since,
  to: end === 'changed' ? holdsUntil + 1 : until,
});

/** Who was hurt by an incident's findings, and for how long, as far as the evidence reaches. */
export function harmOf(findings: Finding[], seen: Bystanders, teams: readonly Team[]): Harm {
  const held = findings
    .filter(({ kind }) => !isAdvisory(kind))
    .flatMap((finding) => finding.spells.map((spell): [Finding, Spell] => [finding, spell]));
  // Trouble that comes and goes has many spells of one reach.
  const alike = groupBy(held, ([{ key }, { subject, reach }]) =>
    JSON.stringify([key, subject, reach]),
  );
  const blows = [...alike.values()]
    .flatMap((same) => {
      const [[finding, spell]] = same;
      const times = same.map(([, each]) => timeHeld(each));
      return victimsOf(finding, spell, seen).map((victim) => ({
        victim,
        team: ownerOf.subject(teams, victim.subject),
        title: CAUSES[finding.kind].title,
        times,
      }));
    })
    .filter(({ team }) => team !== null || !seen.isTeamView);
  const lasted = (some: typeof blows) => coveredMs(some.flatMap(({ times }) => times));

  const each = [...groupBy(blows, ({ victim }) => JSON.stringify(victim)).values()].map(
    (same): Hurt => {
      const times = sortBy(
        same.flatMap((blow) => blow.times),
        ['from'],
      );
      return {
        ...same[0].victim,
        team: same[0].team,
        troubles: uniq(same.map(({ title }) => title)),
        since: times[0]?.from ?? 0,
        until: times.reduce((last, { to }) => Math.max(last, to), 0),
        durationMs: lasted(same),
      };
    },
  );
  const certainMs = new Map(
    each
      .filter(({ certain }) => certain)
      .map((one) => [JSON.stringify(one.subject), one.durationMs]),
  );
  const hurt = sortBy(
    each.filter(
      (one) => one.certain || one.durationMs > (certainMs.get(JSON.stringify(one.subject)) ?? -1),
    ),
    [
      ({ certain }) => Number(!certain),
      ({ durationMs }) => -durationMs,
      ({ kind }) => HURT_KINDS.indexOf(kind),
    ],
  );
  const byTeam = [...groupBy(blows, ({ team }) => team)].flatMap(([team, own]) => {
    const certain = own.filter(({ victim }) => victim.certain);
    if (team === null) return [];
    return { team, certainMs: certain.length > 0 ? lasted(certain) : null, atMostMs: lasted(own) };
  });
  return {
    hurt,
    teams: sortBy(byTeam, [({ certainMs }) => -(certainMs ?? -1), ({ atMostMs }) => -atMostMs]),
    caveats: caveatsOf(held, hurt, seen),
  };
}

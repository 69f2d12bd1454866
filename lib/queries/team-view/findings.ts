import { touches } from '@/lib/answer/scope';
import { isAdvisory, isOfGroups } from '@/lib/causes/causes';
import {
  groupsOf,
  type Coverage,
  type Finding,
  type Incident,
  type Reach,
  type Subject,
} from '@/lib/model/finding';
import { withheldMeasurement } from './facts';
import type { Names } from './names';
import { reworded, withheldWords } from './words';

type Trouble = Pick<Finding, 'kind' | 'quotaType'>;
type Place = Pick<Finding, 'subject' | 'reach'>;

export const namesAClient = ({ user, clientId }: Subject): boolean =>
  user !== undefined || clientId !== undefined;

/** `read` are the topics that the team's groups read. */
function reachesTeam({ kind, quotaType }: Trouble, place: Place, names: Names, read: Set<string>) {
  const { subject, reach } = place;
  const isOwnTopic = subject.topic !== undefined && names.ownsTopic(subject.topic);
  if (kind === 'client-throttled') {
    return !namesAClient(subject) || names.relationTo(subject, quotaType) !== 'other';
  }
  if (isAdvisory(kind)) return isOwnTopic;
  if (isOfGroups(kind, place)) {
    return groupsOf(place).some(names.ownsGroup) || (subject.group === undefined && isOwnTopic);
  }
  // Kafka does not show where a producer writes, so a team that names no topics may use any.
  if (!reach.topics?.length || names.teams.some(({ topics }) => topics.length === 0)) return true;
  return reach.topics.some((topic) => names.topic(topic) === topic || read.has(topic));
}

/** Trouble of whole brokers, none of which serves the team. `brokers` is null where that is not known. */
export const isOnOtherBrokers = (
  { kind, subject, reach, spells }: Finding,
  brokers: number[] | null,
): boolean =>
  !(kind === 'client-throttled' && namesAClient(subject)) &&
  [reach, ...spells.map((spell) => spell.reach)].every(
    (where) =>
      !where.topics &&
      !isOfGroups(kind, { subject, reach: where }) &&
      !touches(brokers, where.brokers),
  );

function withheldSubject(subject: Subject, names: Names): Subject {
  const { topic, group } = subject;
  return {
    ...names.client(subject),
    ...(topic !== undefined && { topic: names.topic(topic) }),
    ...(group !== undefined && { group: names.group(group) }),
  };
}

function withheldPlace({ subject, reach }: Place, names: Names): Place {
  const { topics, groups, clients } = reach;
  const shown: Reach = {
    ...reach,
    topics: topics && topics.map(names.topic),
    ...(groups && { groups: groups.map(names.group) }),
    ...(clients && { clients: clients.map((id) => names.clientId(id, subject.group)) }),
  };
  return { subject: withheldSubject(subject, names), reach: shown };
}

/** A key is its kind and a broker's id, a path or a listener, or else holds names of its subject. */
function withheldKey(
  { kind, key, subject }: Pick<Finding, 'kind' | 'key' | 'subject'>,
  names: Names,
) {
  const shown = withheldSubject(subject, names);
  const holdsOthers = (['user', 'clientId', 'topic', 'group'] as const).some((field) => {
    const name = subject[field] ?? '';
    const spellings = [name, JSON.stringify(name)];
    return (
      shown[field] !== subject[field] && spellings.some((one) => key.includes(one, kind.length))
    );
  });
  return holdsOthers ? `${kind}:${names.withhold('key', key)}` : key;
}

function withheldFinding(finding: Finding, names: Names): Finding {
  const { kind } = finding;
  return {
    ...finding,
    ...withheldPlace(finding, names),
    key: withheldKey(finding, names),
    spells: finding.spells.map((spell) => ({
      ...spell,
      ...withheldPlace(spell, names),
      worst: withheldMeasurement(kind, spell.worst, names),
      last: withheldMeasurement(kind, spell.last, names),
    })),
  };
}

/** What a team is told of a cluster's trouble. */
export function troubleFor(names: Names, read: Set<string>) {
  const reaches = (finding: Finding) =>
    (finding.spells.length > 0 ? finding.spells : [finding]).some((place) =>
      reachesTeam(finding, place, names, read),
    );
  return {
    reaches,
    findings: (all: Finding[]) => all.filter(reaches).map((one) => withheldFinding(one, names)),
    /** For one that only casts doubt on the verdict. Its incident is not the team's to open. */
    asDoubt: (finding: Finding) =>
      withheldFinding({ ...finding, incidentId: null, linked: [] }, names),
    /** Null unless one of its findings reaches the team. */
    incident(incident: Incident, members: Finding[]): Incident | null {
      if (!members.some(reaches)) return null;
      const { kind, subject, lead, worst } = incident;
      return {
        ...incident,
        key: withheldKey(incident, names),
        subject: withheldSubject(subject, names),
        lead: withheldMeasurement(kind, lead, names),
        worst: withheldMeasurement(kind, worst, names),
      };
    },
    coverage: (runs: Coverage[]): Coverage[] =>
      runs.map((run) => ({
        ...run,
        blindSpots: run.blindSpots.flatMap((spot) => {
          const groups = spot.groups?.filter(names.ownsGroup);
          if (groups?.length === 0) return [];
          return {
            ...spot,
            summary: reworded(withheldWords(spot.summary, names)),
            ...(groups && { groups }),
          };
        }),
      })),
  };
}

import type { BlindSpot, Finding, Subject } from '@/lib/model/finding';
import type { Relation } from './group-members';
import type { Scope } from './scope';

/** The team in whose view a range was read. */
export interface TeamInRange {
  /** Such as `team “payments”`. */
  name: string;
  /** Something of the team's was in the cluster. */
  isSeen: boolean;
  /** Null for all, as is the next. */
  brokers: number[] | null;
  topics: string[] | null;
  groups: string[];
  relationTo: (throttling: Finding) => Relation;
  owns: (subject: Subject) => boolean;
  /** The findings that are not the team's to see, without names or facts: no check has passed while one holds. */
  elsewhere: Finding[];
}

const OTHER_TOPICS =
  'Kafka does not show where a producer writes, so trouble confined to topics that the team neither owns nor reads is left out.';

export const nothingSeenOf = (team: string): string =>
  `No client, topic or group of ${team} was seen in this range.`;

/** For all of a team's clients, topics and groups at once. */
export function teamScope(team: TeamInRange, ruledOut: boolean): Scope {
  const { name, brokers, topics, groups, relationTo, isSeen } = team;
  const spot = (summary: BlindSpot['summary'], essential: boolean): BlindSpot[] => [
    { kind: essential ? 'coverage' : 'client-side', summary, brokers: [], essential },
  ];
  return {
    name,
    unseen: null,
    brokers,
    topics,
    traffic: null,
    inferred: true,
    relationTo,
    groups: new Map(groups.map((group) => [group, 'own'])),
    blindSpots: [
      // Without a quota Kafka reports no client, and all the brokers are judged instead.
      ...(isSeen ? [] : spot(nothingSeenOf(name), !ruledOut)),
      ...(topics ? spot(OTHER_TOPICS, false) : []),
    ],
    suggestions: [],
  };
}

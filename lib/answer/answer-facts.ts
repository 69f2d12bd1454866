import type { QuotaSetup } from '@/lib/analysis/quotas/commands';
import { makesSlow } from '@/lib/causes/causes';
import type { GroupMember, GroupMembership, PartitionState } from '@/lib/model/admin-snapshot';
import type { Coverage, Finding } from '@/lib/model/finding';
import type { ClientOnBroker, ClientSummary } from '@/lib/model/history';
import type { QuotaChange, QuotaType } from '@/lib/model/quota';
import type { Mark } from '@/lib/model/samples';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import type { TriageQuestion } from '@/lib/model/triage';
import type { Words } from '@/lib/model/words';
import { inRange } from './in-range';
import { pollsFor } from './scrape-times';
import type { TeamInRange } from './team-scope';

interface ClientUse extends Omit<ClientSummary, 'brokers'> {
  brokers: Pick<ClientOnBroker, 'brokerId' | 'peakUsage' | 'throttledSeconds'>[];
}

/** What it takes to tell what reaches the client, user, topic or group that was asked about, as it was in the range. */
export interface Audience {
  /** From before the range if trouble began earlier. At least those asked about; all if there are none. */
  clients: ClientUse[];
  /** The types of quota that were set, for which alone Kafka reports clients. */
  limited: QuotaType[];
  /** Each state that a group had. */
  groups: GroupMembership[];
  /** Each state of the topic that was asked about, and of those that the client or group was assigned. */
  partitions: PartitionState[];
  /** Of the topic that was asked about. */
  traffic: {
    brokerId: number;
    peakBytesInPerSec: number | null;
    peakBytesOutPerSec: number | null;
  }[];
  /** The exporters show traffic by topic, so a topic without meters had none. */
  topicsMetered: boolean;
  /** To suggest from; needed only where the topic is not known. */
  topicNames: string[];
}

/** What is stored about a range. */
export interface StoredRange {
  range: TimeRange;
  now: number;
  /** With their spells in the range and the last one before it. */
  findings: Finding[];
  /** It should reach a little beyond the range: the last poll before it can speak for it. */
  coverage: Coverage[];
  marks: Mark[];
  /** From the first of the findings up to now. */
  quotaEdits: QuotaChange[];
  /** With one, a question that names nothing is about the team, and not the cluster. */
  team?: TeamInRange;
  /** Absent where none of the findings advises on a quota. */
  quotaSetup?: QuotaSetup;
}

export interface AnswerFacts extends StoredRange {
  question: TriageQuestion;
  /** Null for a question about the whole cluster. */
  audience: Audience | null;
  /** The cluster was retired, and the range ends after its last poll. */
  unwatched?: boolean;
  /** Times are told as incidents have them, by polls, and not by the scrapes in those. */
  byPolls?: boolean;
  /** Why a time has no polls, where no collector is meant to run. */
  whyUncollected?: string;
  /** What a backfill has yet to read. */
  unread?: TimeRange[];
  /** The findings that lead the answer, such as those of an incident. */
  first?: (finding: Finding) => boolean;
  /** For a reader who is to hear of only some findings. The verdict is then about `name`. */
  only?: { name: Words | null; tells: (finding: Finding) => boolean };
}

export const isNarrowed = ({ client, user, topic, group }: TriageQuestion): boolean =>
  [client, user, topic, group].some((name) => name !== undefined);

/**
 * The time in which to look for who was where. A short range may hold no poll, and a client that an
 * outage has silenced still belongs to the brokers that it used before.
 */
export function usageRange({ range, findings, coverage }: StoredRange): TimeRange {
  const intervalMs = coverage.findLast(({ since }) => since <= range.to)?.intervalMs ?? 0;
  const starts = findings
    .filter((finding) => makesSlow(finding.kind) && inRange(finding, range))
    .map(({ since }) => since - MINUTE_MS);
  return {
    from: Math.min(range.from, range.to - 2 * intervalMs, ...starts) - 1,
    to: pollsFor(range, coverage).to,
  };
}

/** The partitions that consumers with this client id are assigned. */
export const assignedPartitions = (
  groups: readonly GroupMembership[],
  client?: string,
): GroupMember['assignment'] =>
  groups
    .flatMap(({ members }) => members.filter(({ clientId }) => clientId === client))
    .flatMap(({ assignment }) => assignment);

/** The same for all the members of a group. */
export const partitionsOfGroup = (
  groups: readonly GroupMembership[],
  group?: string,
): GroupMember['assignment'] =>
  groups
    .filter(({ groupId }) => groupId === group)
    .flatMap(({ members }) => members.flatMap(({ assignment }) => assignment));

/** The followers that serve these assigned partitions, or may, in place of their leaders. */
export const followersServing = (assigned: GroupMember['assignment']): number[] =>
  assigned.flatMap(({ servedBy = [] }) => servedBy);

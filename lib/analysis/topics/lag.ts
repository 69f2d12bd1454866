import { sum } from 'es-toolkit';
import type { ConsumerGroup, GroupMember, GroupMembership } from '@/lib/model/admin-snapshot';
import type { PositionState } from '@/lib/model/log-position';
import type { GroupLag } from '@/lib/model/samples';
import { formatCount } from '@/lib/model/units';
import { say, time } from '@/lib/text/words';
import { groupBy } from '../group-by';
import { measured } from '../statistics';
import { isBetweenCommits } from './commit-cycle';
import type { LimitLookup } from './consumer-limits';
import { causeForGroup } from './consumer-pace';
import { isWorkingOffBacklog, lagCause, RATE_NOISE, type Hold, type LagCause } from './lag-cause';
import { withPositionNote } from './position-cause';
import type { TopicSummary } from './topic-summary';

export interface PartitionLag {
  partition: number;
  leader: number | null;
  possibleLeaders?: number[];
  /** Set where its consumer fetches from a follower, or may: one of these brokers serves it. */
  servedBy?: number[];
  consumer: Pick<GroupMember, 'clientId' | 'host'> | null;
  lagRecords: number | null;
  /** The estimated age of the oldest unread record. */
  lagSeconds: number | null;
  consumedPerSec: number | null;
  producedPerSec: number | null;
  position: PositionState | null;
  /** Deleted before the group had committed them. */
  lostRecords: number | null;
  /** Until retention may delete its oldest unread record. Null if it keeps up, nothing is deleted, or that is not known. */
  secondsUntilDeleted: number | null;
  cause: LagCause;
}

/** One group on one topic. Records are summed; seconds and the cause are those of the worst partition. */
export interface GroupOnTopic extends Pick<
  PartitionLag,
  'lagRecords' | 'lagSeconds' | 'consumedPerSec' | 'lostRecords' | 'secondsUntilDeleted' | 'cause'
> {
  groupId: string;
  topic: string;
  /** These three are as of the measurement, and null where they are not known. */
  protocol: ConsumerGroup['protocol'] | null;
  state: string | null;
  members: number | null;
  measuredAt: number;
  /** At the present pace: 0 while it keeps up, and null where it is not gaining or that is not known. */
  catchUpSeconds: number | null;
  partitions: PartitionLag[];
}

interface LagFacts {
  lag: GroupLag & { at: number };
  group: GroupMembership | undefined;
  topic: Pick<TopicSummary, 'partitionRates' | 'skew' | 'skewed'> | undefined;
  /** Indexed by partition. */
  leaders: (number | null)[];
  /** Those whose leader is null only because Kafka does not name it. */
  unnamedLeaders?: { partition: number; possibleLeaders?: number[] }[];
  /** Over the minutes up to the measurement. */
  limitOn: LimitLookup;
  /** Of the findings that held at the measurement, on any group. */
  holds?: Hold[];
}

function sumOrNull(values: (number | null)[]): number | null {
  const known = measured(values);
  return known.length > 0 ? sum(known) : null;
}

type Lag = Pick<PartitionLag, 'lagRecords' | 'lagSeconds' | 'cause'>;

/** A backlog too old to be dated is the worst of all, and one that nobody waits for the least. */
const ageOf = ({ lagRecords, lagSeconds, cause }: Lag) =>
  cause.kind === 'no-longer-read' ? -2 : (lagSeconds ?? (lagRecords ? Number.MAX_VALUE : -1));

/** Worst first. */
export const byLag = (a: Lag, b: Lag): number =>
  ageOf(b) - ageOf(a) || (b.lagRecords ?? 0) - (a.lagRecords ?? 0);

/** Only a stable group's assignment is whole: in a rebalance, members hold little or nothing. */
export function hasLeftTopic(
  { state, members }: GroupMembership,
  { topic, consumedPerSec }: GroupLag,
): boolean {
  const assigned = members.flatMap(({ assignment }) => assignment);
  return (
    state === 'Stable' &&
    assigned.length > 0 &&
    assigned.every((partition) => partition.topic !== topic) &&
    !consumedPerSec.some(Boolean)
  );
}

/** A consumer works through its partitions in turn, so its whole backlog is set against its whole gain. */
function catchUpSeconds(partitions: PartitionLag[]): number | null {
  const committed = partitions.filter(({ lagRecords }) => lagRecords !== null);
  const times = [...groupBy(committed, ({ consumer }) => consumer).values()].map((own) => {
    const behind = own.filter(({ cause }) => cause.kind !== 'keeping-up');
    if (behind.length === 0) return 0;
    const isUnmeasured = own.some(
      (one) => one.consumedPerSec === null || one.producedPerSec === null,
    );
    if (isUnmeasured || behind.some(({ cause }) => cause.kind === 'stalled')) return null;
    const consumed = sum(own.map(({ consumedPerSec }) => consumedPerSec ?? 0));
    const produced = sum(own.map(({ producedPerSec }) => producedPerSec ?? 0));
    if (consumed <= produced * RATE_NOISE) return null;
    return sum(behind.map(({ lagRecords }) => lagRecords ?? 0)) / (consumed - produced);
  });
  return times.length === 0 || times.includes(null) ? null : Math.max(...measured(times));
}

const UNJUDGED: LagCause = { kind: 'unknown', summary: '' };

export function explainLag(facts: LagFacts): GroupOnTopic {
  const { lag, topic, leaders, unnamedLeaders, limitOn } = facts;
  const group = facts.group?.unread ? undefined : facts.group;
  const consumers = new Map<number, PartitionLag['consumer']>();
  const servers = new Map<number, number[]>();
  for (const { clientId, host, assignment } of group?.members ?? []) {
    const consumer = { clientId, host };
    for (const each of assignment) {
      if (each.topic !== lag.topic) continue;
      consumers.set(each.partition, consumer);
      if (each.servedBy) servers.set(each.partition, each.servedBy);
    }
  }
  const holds = (facts.holds ?? []).filter(
    (hold) => hold.group === lag.groupId && (hold.topic ?? lag.topic) === lag.topic,
  );
  const context = {
    topic: lag.topic,
    hasMembers: group ? group.members.length > 0 : null,
    hasLeft: group !== undefined && hasLeftTopic(group, lag),
    holds,
    limitOn,
    skew: topic?.skewed ? topic.skew : null,
    isBusyElsewhere: false,
    isBetweenCommits: false,
  };
  const possibleLeaders = new Map(
    unnamedLeaders?.map((each) => [each.partition, each.possibleLeaders]),
  );
  const partitions: PartitionLag[] = [];
  // Each is made whole at once, and judged below: a cluster has tens of thousands.
  for (
    let partition = 0;
    partition < Math.max(lag.lagRecords.length, leaders.length);
    partition++
  ) {
    const lagRecords = lag.lagRecords[partition] ?? null;
    const position = lag.positions?.[partition];
    const noneLost = lag.positions && lagRecords !== null ? 0 : null;
    partitions.push({
      partition,
      leader: leaders[partition] ?? null,
      possibleLeaders: possibleLeaders.get(partition),
      servedBy: servers.get(partition),
      consumer: consumers.get(partition) ?? null,
      lagRecords,
      lagSeconds: lag.lagSeconds[partition] ?? null,
      consumedPerSec: lag.consumedPerSec[partition] ?? null,
      producedPerSec: topic?.partitionRates?.[partition] ?? null,
      position: position?.state ?? null,
      lostRecords: position ? position.lostRecords : noneLost,
      secondsUntilDeleted: position?.secondsUntilDeleted ?? null,
      cause: UNJUDGED,
    });
  }
  for (const [consumer, own] of groupBy(partitions, ({ consumer }) => consumer)) {
    const ofConsumer = {
      ...context,
      isBusyElsewhere: consumer !== null && own.some(isWorkingOffBacklog),
      isBetweenCommits: isBetweenCommits(own),
    };
    for (const each of own) {
      const cause = lagCause(each, ofConsumer);
      const isHeld = holds.some((hold) => hold.cause === cause);
      each.cause = isHeld ? cause : withPositionNote(cause, each.position);
    }
  }
  const worst = partitions.reduce<PartitionLag | null>(
    (found, each) => (found && byLag(found, each) <= 0 ? found : each),
    null,
  );
  // Where an end offset is missing, the other partitions cannot speak for the group.
  const unread =
    partitions.find(({ cause }) => cause.kind === 'offline') ??
    partitions.find(
      ({ partition, possibleLeaders, lagRecords, consumedPerSec }) =>
        lagRecords === null &&
        (possibleLeaders || consumedPerSec !== null || topic?.partitionRates?.[partition] === null),
    );
  const held = partitions.find(({ cause }) => holds.some((hold) => hold.cause === cause));
  // A consumer that is stuck on a partition's first record has never committed there.
  const uncommitted =
    worst?.cause.kind === 'keeping-up'
      ? partitions.find((one) => one.consumer && one.lagRecords === null && one.producedPerSec)
      : undefined;
  const telling =
    unread?.cause.kind === 'offline' ? unread : (held ?? unread ?? uncommitted ?? worst);
  const lostRecords = sumOrNull(partitions.map((each) => each.lostRecords));
  const deadlines = measured(partitions.map((each) => each.secondsUntilDeleted));
  return {
    groupId: lag.groupId,
    topic: lag.topic,
    protocol: group?.protocol ?? null,
    state: group?.state ?? null,
    members: group?.members.length ?? null,
    measuredAt: lag.at,
    lagRecords: unread ? null : sumOrNull(lag.lagRecords),
    lagSeconds: unread ? null : (worst?.lagSeconds ?? null),
    consumedPerSec: sumOrNull(lag.consumedPerSec),
    lostRecords: unread && !lostRecords ? null : lostRecords,
    secondsUntilDeleted: deadlines.length > 0 ? deadlines.reduce((a, b) => Math.min(a, b)) : null,
    catchUpSeconds:
      unread || held || uncommitted || context.hasLeft ? null : catchUpSeconds(partitions),
    cause: (telling && causeForGroup(telling, partitions)) ?? {
      kind: 'unknown',
      summary: 'The topic has no partitions.',
    },
    partitions,
  };
}

/** What can be said of a lag once later rounds have failed to read it: only what it last was. */
export function outOfDate({ groupId, topic, measuredAt, lagRecords }: GroupOnTopic): GroupOnTopic {
  const then =
    lagRecords === null ? '' : `, when it was ${formatCount(lagRecords, 'record')} behind`;
  return {
    groupId,
    topic,
    protocol: null,
    state: null,
    members: null,
    measuredAt,
    lagRecords: null,
    lagSeconds: null,
    consumedPerSec: null,
    lostRecords: null,
    secondsUntilDeleted: null,
    catchUpSeconds: null,
    cause: { kind: 'unknown', summary: say`Offsets were last read at ${time(measuredAt)}${then}.` },
    partitions: [],
  };
}

/** No lag is stored for a group at rest, so on partitions whose offsets were read, that means none. */
export function restingLag(
  groups: GroupMembership[],
  stored: GroupLag[],
  topics: Map<string, Pick<TopicSummary, 'partitionRates'>>,
  at: number,
): LagFacts['lag'][] {
  const storedKeys = new Set(stored.map(({ topic, groupId }) => `${topic} ${groupId}`));
  return groups.flatMap(({ groupId, members }) => {
    const assigned = new Set(
      members.flatMap(({ assignment }) => assignment.map(({ topic }) => topic)),
    );
    return [...assigned].flatMap((topic) => {
      const zeros = topics.get(topic)?.partitionRates?.map((rate) => (rate === null ? null : 0));
      if (!zeros || storedKeys.has(`${topic} ${groupId}`)) return [];
      return {
        groupId,
        topic,
        at,
        lagRecords: zeros,
        lagSeconds: zeros,
        consumedPerSec: zeros,
        positions: [],
      };
    });
  });
}

/** A group that never committed has no lag on record while its member is out, but a finding knows its topics. */
export function heldWithoutLag(holds: Hold[], listed: GroupLag[], at: number): LagFacts['lag'][] {
  const keys = new Set(listed.map(({ topic, groupId }) => `${topic} ${groupId}`));
  return holds.flatMap(({ group: groupId, topic }) => {
    if (topic === undefined || keys.has(`${topic} ${groupId}`)) return [];
    keys.add(`${topic} ${groupId}`);
    return { groupId, topic, at, lagRecords: [], lagSeconds: [], consumedPerSec: [] };
  });
}

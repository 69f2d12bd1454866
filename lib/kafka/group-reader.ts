import { groupBy, uniq } from 'es-toolkit';
import type { ConsumerGroup, GroupMember, PartitionId, RollCall } from '@/lib/model/admin-snapshot';
import { describeMembers, readConsumerGroups, type ReadGroup } from './consumer-groups';
import { outcomeOf } from './failure';
import type { Sender } from './protocol/request';
import type { DescribedGroup } from './requests/describe-groups';

/** A group is followed between rounds until its members have stood still for this many. */
const ROUNDS_TO_SETTLE = 3;
/** Of one coordinator, so that following them stays one or two small requests. */
const MOST_FOLLOWED_MEMBERS = 300;
/** Of one group between two rounds, in case rounds stop while polls go on. */
const MOST_ROLL_CALLS = 60;

interface Followed {
  protocol: ConsumerGroup['protocol'];
  last: RollCall;
  /** As of the last round. */
  members: GroupMember[];
  /** Each change since the last round. */
  changes: RollCall[];
  quietRounds: number;
}

function rollCallOf({ epoch, members }: DescribedGroup): RollCall {
  const present = members.filter(({ hasLeft }) => !hasLeft);
  return {
    monotonicMs: Math.round(performance.now()),
    epoch,
    members: present
      .map(({ memberId, clientId, assignment }) => ({
        memberId,
        clientId,
        topics: uniq(assignment.map(({ topic }) => topic)),
      }))
      .sort((a, b) => (a.memberId < b.memberId ? -1 : 1)),
  };
}

const areSame = <T>(a: T[], b: T[], isSame: (a: T, b: T) => boolean) =>
  a.length === b.length && a.every((one, index) => isSame(one, b[index] as T));

const isAlike = (a: RollCall, b: RollCall) =>
  a.epoch === b.epoch &&
  areSame(
    a.members,
    b.members,
    (one, other) =>
      one.memberId === other.memberId &&
      one.clientId === other.clientId &&
      areSame(one.topics, other.topics, Object.is),
  );

const isSamePartition = (a: PartitionId, b: PartitionId) =>
  a.partition === b.partition && a.topic === b.topic;

const isSameMember = (a: GroupMember, b: GroupMember) =>
  a.clientId === b.clientId &&
  a.host === b.host &&
  a.rack === b.rack &&
  areSame(a.assignment, b.assignment, isSamePartition);

/** Members that have not changed stay the same list, which spares comparing and keeping them anew. */
const asStored = (
  { errorCode, epoch, members, ...group }: ReadGroup,
  earlier?: GroupMember[],
): ConsumerGroup => ({
  ...group,
  members:
    earlier && areSame(earlier, members, isSameMember)
      ? earlier
      : members.map(({ memberId, hasLeft, ...member }) => member),
});

/**
 * Reads one coordinator's groups. A member that is thrown out can be back within seconds, and a
 * classic group keeps no count of that. So those that lately changed are followed between rounds.
 */
export function createGroupReader(coordinator: Sender) {
  let followed = new Map<string, Followed>();
  let following: Promise<unknown> | null = null;

  function unsettled() {
    let room = MOST_FOLLOWED_MEMBERS;
    return [...followed]
      .filter(([, { quietRounds }]) => quietRounds < ROUNDS_TO_SETTLE)
      .sort(([, a], [, b]) => a.quietRounds - b.quietRounds)
      .filter(([, { last }]) => {
        const size = Math.max(1, last.members.length);
        if (size > room) return false;
        room -= size;
        return true;
      });
  }

  async function callTheRoll() {
    const byType = groupBy(unsettled(), ([, { protocol }]) =>
      protocol === 'streams' || protocol === 'share' ? protocol : 'consumer',
    );
    for (const type of ['consumer', 'streams', 'share'] as const) {
      if (!(type in byType)) continue;
      const ids = byType[type].map(([groupId]) => groupId);
      for (const described of await describeMembers(coordinator, type, ids)) {
        const group = followed.get(described.groupId);
        const call = rollCallOf(described);
        if (!group || described.errorCode || isAlike(group.last, call)) continue;
        group.changes = [...group.changes, call].slice(-MOST_ROLL_CALLS);
        group.last = call;
      }
    }
  }

  return {
    /** Returns at once. What it learns comes with the next `read`, which also reports any failure. */
    follow(): void {
      following ??= outcomeOf(callTheRoll()).then(() => (following = null));
    },

    async read(): Promise<{ groups: ConsumerGroup[]; withheld: number }> {
      const reading = Promise.resolve(following).then(() => readConsumerGroups(coordinator));
      // Nothing is followed meanwhile, so that roll calls stay in order.
      following = outcomeOf(reading).then(() => (following = null));
      const { groups, withheld } = await reading;
      const earlier = followed;
      followed = new Map();
      const withRollCalls = groups.map((group) => {
        if (group.unread) return asStored(group);
        const { groupId, protocol } = group;
        const was = earlier.get(groupId);
        const last = rollCallOf(group);
        const isQuiet = was?.changes.length === 0 && isAlike(was.last, last);
        // Those seen to change come before those that are only new to this reader.
        const quietRounds = isQuiet ? was.quietRounds + 1 : Number(!was);
        const stored = asStored(group, was?.members);
        followed.set(groupId, {
          protocol,
          last,
          members: stored.members,
          changes: [],
          quietRounds,
        });
        return { ...stored, rollCalls: [...(was?.changes ?? []), last] };
      });
      return { groups: withRollCalls, withheld };
    },
  };
}

export type GroupReader = ReturnType<typeof createGroupReader>;

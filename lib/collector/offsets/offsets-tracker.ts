import type {
  ConsumerGroup,
  GroupMembership,
  PartitionState,
  SlowAdminSnapshot,
} from '@/lib/model/admin-snapshot';
import type { LogsRound } from '@/lib/model/log-position';
import type { ClusterState } from '@/lib/model/observation';
import { offsetsFreshMs } from '@/lib/model/offsets-clock';
import { valueOrNull } from '@/lib/model/outcome';
import type { GroupRound, PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll } from '@/lib/model/raw-poll';
import { createGroupLag } from './group-lag';
import { readLogs } from './logs';
import { endOffsets, partitionRates, type Offsets } from './offsets';

/** A rate over a longer gap would pass off the past as the present. */
const LONGEST_GAP_MS = 15 * 60_000;

const membershipOf = ({ committed, rollCalls, ...group }: ConsumerGroup) => group;

const membershipsOf = (groups: ConsumerGroup[]) =>
  new Map(groups.map((group) => [group.groupId, membershipOf(group)]));

/** By their stored form. Members that are the very same list need no look. */
function isSame(now: GroupMembership, before: GroupMembership | undefined): boolean {
  const text = (group?: GroupMembership) =>
    JSON.stringify(now.members === before?.members ? { ...group, members: [] } : group);
  return text(now) === text(before);
}

function coordinatorsThatAnswered(
  { groups }: SlowAdminSnapshot,
  partitions: PartitionState[],
): GroupRound['answered'] {
  if (!groups.some(({ outcome }) => outcome.ok)) return 'none';
  // The groups of such a partition have no coordinator, so no broker lists them.
  const isLeaderless = partitions.some(
    ({ topic, leader }) => topic === '__consumer_offsets' && leader === null,
  );
  return !isLeaderless && groups.every(({ outcome }) => outcome.ok) ? 'all' : 'some';
}

/** Turns rounds of the costly calls into partition rates, group lag and the list of groups. */
export function createOffsetsTracker(rememberedGroups: ConsumerGroup[]) {
  let past: { at: number; monotonicMs: number; ends: Map<string, Offsets> } | null = null;
  let groups = rememberedGroups;
  let lastRead = membershipsOf(rememberedGroups);
  const groupLag = createGroupLag();

  function readGroups(slow: SlowAdminSnapshot, partitions: PartitionState[], holdsUntil: number) {
    const read = slow.groups.flatMap(({ outcome }) => valueOrNull(outcome) ?? []);
    const fresh = new Map(read.map((group) => [group.groupId, group]));
    // Its old commits keep the topics of an unread group listed, with their lag unknown.
    for (const { groupId, committed } of groups) {
      const group = fresh.get(groupId);
      if (group?.unread) fresh.set(groupId, { ...group, committed });
    }
    const answered = coordinatorsThatAnswered(slow, partitions);
    const earlier = { lastRead, count: groups.length };
    lastRead = membershipsOf(read);
    const changed = [...lastRead.values()].filter(
      (group) => !isSame(group, earlier.lastRead.get(group.groupId)),
    );
    const ended = [...earlier.lastRead.keys()].filter((groupId) => !fresh.has(groupId));
    // While a coordinator is silent, a group that is missing may well be one of its own.
    const kept = answered === 'all' ? [] : groups.filter(({ groupId }) => !fresh.has(groupId));
    groups = [...fresh.values(), ...kept].sort((a, b) => (a.groupId < b.groupId ? -1 : 1));
    const anyChanged = changed.length > 0 || groups.length !== earlier.count;
    return {
      groups: anyChanged ? groups.map(membershipOf) : null,
      groupRound: { answered, holdsUntil, changed, ended },
    };
  }

  return {
    groups: () => groups,

    read(
      { scheduledAt: at, intervalMs, slowAdminAgeMs }: RawPoll,
      slow: SlowAdminSnapshot,
      { partitions, topicConfigs }: ClusterState,
    ): Pick<PollBatch, 'offsets' | 'groups' | 'groupRound'> & { logs?: LogsRound } {
      const membership = readGroups(slow, partitions, at + offsetsFreshMs(intervalMs));
      if (!slow.offsets.some(({ outcome }) => outcome.ok)) return { offsets: null, ...membership };

      const { monotonicMs } = slow;
      const ends = endOffsets(slow, partitions);
      const before =
        past && at - past.at <= LONGEST_GAP_MS && monotonicMs > past.monotonicMs ? past : null;
      const seconds = before ? (monotonicMs - before.monotonicMs) / 1000 : 0;
      const { logOf, logs } = readLogs(slow, ends, topicConfigs, past !== null);
      past = { at, monotonicMs, ends };
      const offsets = {
        seconds,
        ageMs: slowAdminAgeMs,
        partitionRates: before ? partitionRates(before.ends, ends, seconds) : [],
        groupLag: groupLag({
          groups,
          readGroupIds: new Set(
            groups.flatMap(({ groupId, unread }) =>
              lastRead.has(groupId) && !unread ? groupId : [],
            ),
          ),
          ends,
          logOf,
          nowSeconds: monotonicMs / 1000,
          passedSeconds: seconds,
        }),
      };
      return { offsets, logs, ...membership };
    },
  };
}

import type { ConsumerGroup, PartitionState, SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import { valueOrNull } from '@/lib/model/outcome';
import type { PollBatch } from '@/lib/model/poll-batch';
import { createGroupLag } from './group-lag';
import { endOffsets, partitionRates, type Offsets } from './offsets';

/** A rate over a longer gap would pass off the past as the present. */
const LONGEST_GAP_MS = 15 * 60_000;

const withoutOffsets = (groups: ConsumerGroup[]) => groups.map(({ committed, ...group }) => group);

/** Turns rounds of the costly calls into partition rates, group lag and the list of groups. */
export function createOffsetsTracker(rememberedGroups: ConsumerGroup[]) {
  let past: { at: number; monotonicMs: number; ends: Map<string, Offsets> } | null = null;
  let groups = rememberedGroups;
  const groupLag = createGroupLag();

  function readGroups(slow: SlowAdminSnapshot) {
    const read = slow.groups.flatMap(({ outcome }) => valueOrNull(outcome) ?? []);
    const fresh = new Map(read.map((group) => [group.groupId, group]));
    // While a coordinator is silent, a group that is missing may well be one of its own.
    const isComplete = slow.groups.every(({ outcome }) => outcome.ok);
    const kept = isComplete ? [] : groups.filter(({ groupId }) => !fresh.has(groupId));
    const next = [...fresh.values(), ...kept].sort((a, b) => (a.groupId < b.groupId ? -1 : 1));
    const changed = JSON.stringify(withoutOffsets(next)) !== JSON.stringify(withoutOffsets(groups));
    groups = next;
    return { readGroupIds: new Set(fresh.keys()), changed: changed ? withoutOffsets(next) : null };
  }

  return {
    groups: () => groups,

    read(
      at: number,
      slow: SlowAdminSnapshot,
      partitions: PartitionState[],
    ): Pick<PollBatch, 'offsets' | 'groups'> {
      const { readGroupIds, changed } = readGroups(slow);
      if (!slow.offsets.some(({ outcome }) => outcome.ok))
        return { offsets: null, groups: changed };

      const { monotonicMs } = slow;
      const ends = endOffsets(slow, partitions);
      const before =
        past && at - past.at <= LONGEST_GAP_MS && monotonicMs > past.monotonicMs ? past : null;
      const seconds = before ? (monotonicMs - before.monotonicMs) / 1000 : 0;
      past = { at, monotonicMs, ends };
      const offsets = {
        seconds,
        partitionRates: before ? partitionRates(before.ends, ends, seconds) : [],
        groupLag: groupLag({
          groups,
          readGroupIds,
          ends,
          nowSeconds: monotonicMs / 1000,
          passedSeconds: seconds,
        }),
      };
      return { offsets, groups: changed };
    },
  };
}

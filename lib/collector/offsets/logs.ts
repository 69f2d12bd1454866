import { groupBy } from '@/lib/analysis/group-by';
import {
  partitionName,
  type PartitionOffsets,
  type Settings,
  type SlowAdminSnapshot,
} from '@/lib/model/admin-snapshot';
import type { LogTail, RecordAge } from '@/lib/model/log-details';
import type { LogsRound } from '@/lib/model/log-position';
import { offsetDistance } from '@/lib/model/offset-distance';
import { valueOrNull } from '@/lib/model/outcome';
import { type Offsets } from './offsets';

/** All that one round tells of a partition. */
export interface Log extends PartitionOffsets {
  settings: Settings | undefined;
  tail: LogTail | undefined;
  /** By rising offset. */
  ages: RecordAge[];
  /** Of the leader's copy. */
  sizeBytes(): number | null;
}

export type LogLookup = (topic: string, partition: number) => Log | undefined;

function byTopicAndPartition<T extends { topic: string; partition: number }>(lists: T[][]) {
  const topics = new Map<string, T[]>();
  for (const list of lists) {
    for (const each of list) {
      let own = topics.get(each.topic);
      if (!own) topics.set(each.topic, (own = []));
      own[each.partition] = each;
    }
  }
  return topics;
}

export function readLogs(
  { offsets, logDirs, logDetails, groups, withheld }: SlowAdminSnapshot,
  ends: Map<string, Offsets>,
  topicConfigs: Map<string, Settings>,
  followsARound: boolean,
): { logOf: LogLookup; logs: LogsRound } {
  const rows = byTopicAndPartition(offsets.map(({ outcome }) => valueOrNull(outcome) ?? []));
  const tails = byTopicAndPartition([logDetails?.tails ?? []]);
  const ages = groupBy(logDetails?.ages ?? [], partitionName);

  let sizes: Map<string, { sizeBytes: number }[]> | undefined;
  function leadersCopies() {
    return offsets.map(({ brokerId, outcome }) => {
      const led = new Set(valueOrNull(outcome)?.map(partitionName));
      const held = valueOrNull(logDirs.find((each) => each.brokerId === brokerId)?.outcome);
      return [...(held?.replicas ?? [])].filter((replica) => led.has(partitionName(replica)));
    });
  }

  const unreadTopics = new Set<string>();
  for (const [topic, own] of ends) {
    const read = rows.get(topic);
    if (own.some((_, i) => !read?.[i]?.startOffset || !read[i].stableOffset))
      unreadTopics.add(topic);
  }
  const open = logDetails?.open.flatMap((each) => {
    const end = ends.get(each.topic)?.[each.partition];
    return end ? { ...each, heldRecords: offsetDistance(each.startOffset, end) } : [];
  });
  const [refused] = Object.values(logDetails?.access ?? {}).flatMap((outcome) =>
    outcome.ok ? [] : outcome.failure.message,
  );
  return {
    logs: {
      open: followsARound ? (open ?? []) : null,
      unreadTopics,
      groupsRead:
        (withheld === undefined || withheld.groups === 0) &&
        groups.every(({ outcome }) => outcome.ok && !outcome.value.some(({ unread }) => unread)),
      tailsUnknown: refused ?? null,
    },
    logOf(topic, partition) {
      const row = rows.get(topic)?.[partition];
      if (!row) return undefined;
      const tail = tails.get(topic)?.[partition];
      return {
        topic,
        partition,
        startOffset: row.startOffset,
        stableOffset: row.stableOffset,
        endOffset: row.endOffset,
        settings: topicConfigs.get(topic),
        tail: tail?.endOffset === row.endOffset ? tail : undefined,
        ages: (ages.size > 0 && ages.get(partitionName(row))) || [],
        sizeBytes: () =>
          (sizes ??= byTopicAndPartition(leadersCopies())).get(topic)?.[partition]?.sizeBytes ??
          null,
      };
    },
  };
}

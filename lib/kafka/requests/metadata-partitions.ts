import { isEqual, memoize, uniq } from 'es-toolkit';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import { LISTENER_NOT_FOUND } from '../protocol/error-codes';
import { Reader } from '../protocol/reader';

export interface ReplyContext {
  /** The brokers in the reply: those that are live and have the listener that was asked. */
  listed: number[];
  onZooKeeper: boolean;
}

interface Topic {
  partitions: PartitionState[];
  /** Not listed, and yet in sync under a leader. The controller takes a dead broker out of an ISR. */
  unlistedInSync: number[];
  /** With ZooKeeper only. KRaft also calls a replica offline for lacking the listener. */
  offline: number[];
}

interface Decoded {
  partitions: PartitionState[];
  withoutListener: number[];
}

const orNull = (id: number) => (id < 0 ? null : id);

/**
 * Kafka gives leader -1 with LISTENER_NOT_FOUND for a live leader that lacks our listener. Up to
 * 2.6.0 it gives the same for no leader at all (KAFKA-10312), and there are then no `candidates`.
 */
function hiddenLeader(
  candidates: number[],
  leaderEpoch: number | null,
  before: PartitionState | undefined,
): Pick<PartitionState, 'leader' | 'possibleLeaders'> {
  if (candidates.length <= 1) return { leader: candidates[0] ?? null };
  // A new leader always comes with a new epoch.
  const leader = candidates.find(
    (id) => id === before?.leader && leaderEpoch === before.leaderEpoch,
  );
  return leader === undefined
    ? { leader: null, possibleLeaders: candidates.toSorted((a, b) => a - b) }
    : { leader };
}

function readTopic(
  reader: Reader,
  topic: string,
  known: PartitionState[],
  { listed, onZooKeeper }: ReplyContext,
  shared: (ids: number[]) => number[],
): Topic {
  const unlistedInSync = new Set<number>();
  const offline = new Set<number>();
  const partitions = reader.structs(() => {
    const errorCode = reader.int16();
    const state: PartitionState = {
      topic,
      partition: reader.int32(),
      leader: orNull(reader.int32()),
      leaderEpoch: orNull(reader.int32()),
      replicas: shared(reader.values(reader.int32)),
      isr: shared(reader.values(reader.int32)),
    };
    const offlineReplicas = reader.values(reader.int32);
    const lost = onZooKeeper ? offlineReplicas : [];
    for (const id of lost) offline.add(id);

    const before = known[state.partition];
    const unlisted = state.isr.filter((id) => !listed.includes(id) && !lost.includes(id));
    const isHidden = errorCode === LISTENER_NOT_FOUND;
    if (isHidden) Object.assign(state, hiddenLeader(unlisted, state.leaderEpoch, before));
    if (isHidden || state.leader !== null) for (const id of unlisted) unlistedInSync.add(id);
    return before && isEqual(before, state) ? before : state;
  });
  return {
    partitions: partitions.sort((a, b) => a.partition - b.partition),
    unlistedInSync: [...unlistedInSync],
    offline: [...offline],
  };
}

/** With ZooKeeper a dead broker leaves its ISRs in several steps, and is called offline in the first. */
function brokersWithoutListener(topics: Topic[]): number[] {
  const offline = new Set(topics.flatMap((topic) => topic.offline));
  return uniq(topics.flatMap((topic) => topic.unlistedInSync))
    .filter((id) => !offline.has(id))
    .sort((a, b) => a - b);
}

/**
 * Decodes the topics of successive Metadata v7 replies, sorted by topic and partition. Only topics
 * whose bytes changed are decoded. An unchanged partition is the very same object as last time,
 * and so is the whole array if none changed, which lets callers compare by identity.
 */
export function createPartitionDecoder(): (bytes: Buffer, context: ReplyContext) => Decoded {
  let lastBytes: Buffer | null = null;
  let lastContext: ReplyContext | null = null;
  let lastTopics = new Map<string, Topic & { bytes: Buffer }>();
  let last: Decoded = { partitions: [], withoutListener: [] };

  return (bytes, context) => {
    const isSameContext = isEqual(context, lastContext);
    if (isSameContext && lastBytes?.equals(bytes)) return last;
    const reader = new Reader(bytes);
    const topics: typeof lastTopics = new Map();
    // Few lists of brokers serve all partitions, and would else be most of what is kept of each.
    const shared = memoize((ids: number[]) => ids, { getCacheKey: String });
    reader.structs(() => {
      reader.int16(); // error code: a list of all topics leaves out those in error
      const name = reader.string();
      reader.boolean(); // is internal
      const start = reader.offset;
      const known = lastTopics.get(name);
      const topic =
        isSameContext && known && reader.skipIfNext(known.bytes)
          ? known
          : readTopic(reader, name, known?.partitions ?? [], context, shared);
      topics.set(name, { ...topic, bytes: bytes.subarray(start, reader.offset) });
    });

    const partitions: PartitionState[] = [];
    for (const name of [...topics.keys()].sort()) {
      for (const state of topics.get(name)?.partitions ?? []) partitions.push(state);
    }
    lastBytes = bytes;
    lastContext = context;
    lastTopics = topics;
    const unchanged =
      partitions.length === last.partitions.length &&
      partitions.every((state, index) => state === last.partitions[index]);
    return (last = {
      partitions: unchanged ? last.partitions : partitions,
      withoutListener: brokersWithoutListener([...topics.values()]),
    });
  };
}

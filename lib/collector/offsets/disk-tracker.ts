import { isDeepStrictEqual } from 'node:util';
import { sum } from 'es-toolkit';
import type { LogDirs, PartitionState, PerBroker } from '@/lib/model/admin-snapshot';
import type { BrokerSignals } from '@/lib/model/broker-signals';
import type { Values } from '@/lib/model/history';
import { valueOrNull } from '@/lib/model/outcome';
import type { PollBatch, VolumeContents, VolumeRound } from '@/lib/model/poll-batch';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { partitionsByTopic } from '../cluster/partition-changes';

/** Over a longer gap, a reading would pass off the present as the past. */
const LONGEST_GAP_MS = 15 * MINUTE_MS;

type Disk = Pick<BrokerSignals, 'diskUsedBytes' | 'diskTotalBytes'>;

/** A volume fills up whoever writes to it, so all of its use counts where Kafka reports that. */
const diskOf = ({ totalBytes, usableBytes, replicas }: LogDirs): Disk => ({
  diskUsedBytes:
    totalBytes === null || usableBytes === null
      ? sum(Array.from(replicas, ({ sizeBytes }) => sizeBytes))
      : totalBytes - usableBytes,
  diskTotalBytes: totalBytes,
});

function leaderSizes(logDirs: PerBroker<LogDirs>[], partitions: PartitionState[]) {
  const states = partitionsByTopic(partitions);
  const sizes = new Map<string, Values>();
  for (const [topic, list] of states) sizes.set(topic, new Array<null>(list.length).fill(null));
  for (const { brokerId, outcome } of logDirs) {
    for (const { topic, partition, sizeBytes } of valueOrNull(outcome)?.replicas ?? []) {
      if (states.get(topic)?.[partition]?.leader !== brokerId) continue;
      (sizes.get(topic) as Values)[partition] = sizeBytes;
    }
  }
  return sizes;
}

/** Gives each round's volumes. A broker that does not answer keeps what its volumes last held. */
export function createVolumeTracker() {
  let lastAt = -Infinity;
  let contents: VolumeContents | null = null;

  return (
    at: number,
    intervalMs: number,
    logDirs: PerBroker<LogDirs>[],
  ): VolumeRound | undefined => {
    const read = logDirs.flatMap(({ brokerId, outcome }) =>
      (valueOrNull(outcome)?.volumes ?? []).map((volume) => ({ ...volume, brokerId })),
    );
    if (read.length === 0) return undefined;
    const sinceMs = at - lastAt;
    lastAt = at;
    const earlier = contents;
    contents = [
      ...(earlier ?? []).filter((kept) => !read.some(({ brokerId }) => brokerId === kept.brokerId)),
      ...read.flatMap(({ brokerId, path, partitions }) =>
        partitions ? { brokerId, path, partitions } : [],
      ),
    ].sort((a, b) => a.brokerId - b.brokerId);
    return {
      seconds: (sinceMs > 0 && sinceMs <= LONGEST_GAP_MS ? sinceMs : intervalMs) / SECOND_MS,
      volumes: read.map(({ brokerId, path, totalBytes, usableBytes }) => ({
        brokerId,
        path,
        usedBytes: totalBytes - usableBytes,
        totalBytes,
      })),
      contents: isDeepStrictEqual(contents, earlier) ? null : contents,
    };
  };
}

/** Keeps each broker's disk use from one round of the costly calls to the next. */
export function createDiskTracker() {
  let disks = new Map<number, Disk>();
  let sizes = new Map<string, Values>();

  return {
    diskOf: (brokerId: number): Disk | undefined => disks.get(brokerId),

    /** Returns the sizes of the topics in which any changed. */
    read(logDirs: PerBroker<LogDirs>[], partitions: PartitionState[]): PollBatch['partitionSizes'] {
      disks = new Map(
        logDirs.flatMap(({ brokerId, outcome }) =>
          outcome.ok ? [[brokerId, diskOf(outcome.value)]] : [],
        ),
      );
      if (disks.size === 0) return [];
      const earlier = sizes;
      sizes = leaderSizes(logDirs, partitions);
      return [...sizes]
        .filter(([topic, sizeBytes]) => !isDeepStrictEqual(sizeBytes, earlier.get(topic)))
        .map(([topic, sizeBytes]) => ({ topic, sizeBytes }));
    },
  };
}

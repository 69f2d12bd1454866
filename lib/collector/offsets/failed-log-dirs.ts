import {
  partitionName,
  type LogDirs,
  type PartitionState,
  type PerBroker,
} from '@/lib/model/admin-snapshot';
import type { FailedLogDirs } from '@/lib/model/observation';

/** Kafka lists no replica for a failed directory, so its own are those that no other one has. */
function lostReplicas(brokerId: number, { replicas }: LogDirs, partitions: PartitionState[]) {
  const held = new Set(Array.from(replicas, partitionName));
  return partitions
    .filter((state) => state.replicas.includes(brokerId) && !held.has(partitionName(state)))
    .map(({ topic, partition }) => ({ topic, partition }));
}

/** By broker, for those that told of every directory whether it works. */
export const failedLogDirs = (
  logDirs: PerBroker<LogDirs>[],
  partitions: PartitionState[],
): Map<number, FailedLogDirs> =>
  new Map(
    logDirs.flatMap(({ brokerId, outcome }): [number, FailedLogDirs][] => {
      if (!outcome.ok) return [];
      const { failed, totalBytes } = outcome.value;
      const paths = totalBytes === null ? failed : [];
      if (!paths) return [];
      const lost = paths.length > 0 ? lostReplicas(brokerId, outcome.value, partitions) : [];
      return [[brokerId, { paths, lost }]];
    }),
  );

import type { PartitionState, SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import { offsetDistance } from '@/lib/model/offset-distance';
import { valueOrNull } from '@/lib/model/outcome';
import type { PartitionRates } from '@/lib/model/samples';
import { partitionsByTopic } from '../cluster/partition-changes';

/** In decimal, indexed by partition; null where it could not be read. */
export type Offsets = (string | null)[];

/** Null where either is unknown, or the offset went back, as after a reset or a truncation. */
export function offsetRate(
  from: string | null | undefined,
  to: string | null,
  seconds: number,
): number | null {
  if (from == null || to === null || seconds <= 0) return null;
  const distance = offsetDistance(from, to);
  return distance < 0 ? null : distance / seconds;
}

export function endOffsets(
  slow: SlowAdminSnapshot,
  partitions: PartitionState[],
): Map<string, Offsets> {
  const topics = new Map<string, Offsets>();
  for (const [topic, { length }] of partitionsByTopic(partitions))
    topics.set(topic, new Array<null>(length).fill(null));
  for (const { outcome } of slow.offsets) {
    for (const { topic, partition, endOffset } of valueOrNull(outcome) ?? []) {
      const ends = topics.get(topic);
      if (ends && partition < ends.length) ends[partition] = endOffset;
    }
  }
  return topics;
}

/** Leaves out the topics in which nothing moved. */
export function partitionRates(
  earlier: Map<string, Offsets>,
  later: Map<string, Offsets>,
  seconds: number,
): PartitionRates[] {
  const rates: PartitionRates[] = [];
  for (const [topic, ends] of later) {
    const past = earlier.get(topic);
    if (ends.every((end, partition) => end !== null && end === past?.[partition])) continue;
    const recordsPerSec = ends.map((end, partition) => offsetRate(past?.[partition], end, seconds));
    rates.push({ topic, seconds, recordsPerSec });
  }
  return rates;
}

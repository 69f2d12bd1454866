import type { PollBatch } from '@/lib/model/poll-batch';
import { SECOND_MS } from '@/lib/model/time-range';

/**
 * A node's first reading counts for a whole interval. Just after another run's last poll it must
 * count only from there, or throttled seconds would be counted twice.
 */
export function withoutOverlap(batch: PollBatch, lastPollAt: number | null): PollBatch {
  const sinceMs = batch.at - (lastPollAt ?? -Infinity);
  if (sinceMs >= batch.intervalMs || sinceMs <= 0) return batch;
  const seconds = sinceMs / SECOND_MS;
  return {
    ...batch,
    nodes: batch.nodes.map((node) => ({
      ...node,
      seconds: Math.min(node.seconds || seconds, seconds),
    })),
  };
}

import { LRUCache } from 'lru-cache';
import { SECOND_MS } from '@/lib/model/time-range';
import { copyOf } from './copy';

/** Room for a list of 10,000 clients beside one of 20,000 partitions. */
const MOST_BYTES = 12 * 2 ** 20;
/** Without a poll to end them, results must not hold memory for good. */
export const KEPT_MS = 30 * SECOND_MS;

/** Computations by key: those under way, and the results of the latest. A failure is never kept. */
export class SharedResults {
  private readonly running = new Map<string, Promise<unknown>>();
  private readonly kept = new LRUCache<string, { clusterId: number; result: unknown }>({
    maxSize: MOST_BYTES,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  /** Each caller gets a copy, which it may change. */
  async once<Result>(clusterId: number, key: string, compute: () => Promise<Result>) {
    const known = this.kept.get(key);
    if (known) return copyOf(known.result as Result).copy;
    const begun = this.running.get(key);
    if (begun) return copyOf((await begun) as Result).copy;

    const running = compute();
    this.running.set(key, running);
    try {
      const result = await running;
      const { copy, bytes } = copyOf(result);
      this.kept.set(key, { clusterId, result }, { size: bytes + key.length });
      return copy;
    } finally {
      this.running.delete(key);
    }
  }

  forget(clusterIds: Set<number>): void {
    for (const [key, { clusterId }] of [...this.kept]) {
      if (clusterIds.has(clusterId)) this.kept.delete(key);
    }
  }
}

import type { Retention } from '@/lib/model/cluster-settings';
import type { Logger } from '@/lib/model/logger';
import type { CollectorMemory, PollBatch } from '@/lib/model/poll-batch';
import { redatePolls } from './clock-leaps/redate-polls';
import { createRetentionGuard, databaseTime } from './clock-leaps/stored-runs';
import type { Connection } from './connection';
import { createMaintenance } from './maintenance/maintain';
import { createPastWriter, type PastWriter } from './past/past-writer';
import { collectorMemory } from './queries/collector-memory';
import {
  expectPollsEvery,
  registerCluster,
  setHalted,
  type ClusterRegistration,
} from './writes/clusters';
import { writePoll, type WriteCache } from './writes/write-poll';
import { NO_SUCH_PARTITION, sqlState } from './sql-state';

export interface Writer {
  /** Gives the cluster's id, which is the same each time. */
  registerCluster(cluster: ClusterRegistration): Promise<number>;
  loadMemory(clusterId: number): Promise<CollectorMemory>;
  /**
   * One transaction. A poll that is already stored changes nothing.
   * Throws `LeaseLostError` if the cluster's lease has moved on from `epoch`.
   */
  writePoll(clusterId: number, batch: PollBatch, epoch?: number | null): Promise<void>;
  setHalted(clusterId: number, why: string | null, epoch?: number | null): Promise<void>;
  /** Lengthens the stored interval ahead of the next poll, which then sets it. */
  expectPollsEvery(clusterId: number, intervalMs: number, epoch?: number | null): Promise<void>;
  /**
   * Moves polls that a wrong clock dated far ahead to the present. Call it before `loadMemory`.
   * Gives how far back they went: 0 if none moved, and less if an earlier move was undone.
   */
  redatePolls(clusterId: number, now: number, epoch?: number | null): Promise<number>;
  /** For what is read afterwards. It too throws `LeaseLostError`. */
  past(clusterId: number, epoch?: number | null): PastWriter;
  /** Longer by any leap of the clock that is not yet borne out. */
  safeRetention(retention: Retention, now: number): Promise<Retention>;
  /** Folds, copies incident charts and expires. It may be killed at any point, and catches up. */
  maintain(retention: Retention, now: number): Promise<void>;
}

export function createWriter(connection: Connection, logger: Logger): Writer {
  const pool = connection.writes;
  const caches = new Map<number, WriteCache | null>();
  return {
    registerCluster: (cluster) => registerCluster(pool, cluster),
    loadMemory(clusterId) {
      // Another collector may have written since this one last did.
      caches.delete(clusterId);
      return collectorMemory(pool, clusterId);
    },
    async writePoll(clusterId, batch, epoch = null) {
      await connection.requireSpace();
      const cache = caches.get(clusterId) ?? null;
      caches.delete(clusterId);
      const next = await writePoll(pool, clusterId, batch, cache, epoch).catch((error: unknown) => {
        // An old poll's table partition may have expired since the previous write.
        if (sqlState(error) !== NO_SUCH_PARTITION) throw error;
        return writePoll(pool, clusterId, batch, null, epoch);
      });
      caches.set(clusterId, next);
    },
    setHalted: (clusterId, why, epoch = null) => setHalted(pool, clusterId, why, epoch),
    expectPollsEvery: (clusterId, ms, epoch = null) => expectPollsEvery(pool, clusterId, ms, epoch),
    redatePolls: async (clusterId, now, epoch = null) =>
      redatePolls(pool, clusterId, [now, await databaseTime(pool, now)], epoch),
    past: (clusterId, epoch = null) => createPastWriter(connection, clusterId, epoch),
    safeRetention: createRetentionGuard(pool),
    maintain: createMaintenance(connection, logger),
  };
}

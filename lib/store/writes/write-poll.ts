import type { PollBatch } from '@/lib/model/poll-batch';
import type { NodeState } from '@/lib/store/queries/node-states';
import { ensurePartition } from '../series/table-partitions';
import { partitionEnd, POLLS } from '../series/tiers';
import type { SqlPool } from '../sql';
import { claimPoll } from './claim-poll';
import { writeClusterState, writeEvents } from './cluster-state';
import { writeJudgement } from './judgement';
import type { Layout } from './layout';
import { putRows } from './put-rows';
import { writeSamples } from './samples';

/** What the database is known to hold, so that it need not be sent again. */
export interface WriteCache {
  partitionEnd: number;
  layouts: Map<string, Layout>;
  nodeStates: string | null;
}

export const nodeStatesOf = ({ nodes }: PollBatch): NodeState[] =>
  nodes.map(({ nodeId, role, up, dialect, failure }) => ({
    id: nodeId,
    role,
    up,
    dialect,
    failure,
  }));

/**
 * Takes the cache that the previous write gave. The caller must not use that one again: it is
 * changed here, and holds only if this write commits.
 */
export async function writePoll(
  pool: SqlPool,
  clusterId: number,
  poll: PollBatch,
  previous: WriteCache | null,
  epoch: number | null,
): Promise<WriteCache | null> {
  const batch = { ...poll, at: Math.round(poll.at) };
  const end = partitionEnd(POLLS, batch.at);
  const cache: WriteCache =
    previous?.partitionEnd === end
      ? previous
      : { partitionEnd: end, layouts: new Map(), nodeStates: null };
  if (cache !== previous) await ensurePartition(pool, POLLS, batch.at);

  return pool.transaction(async (sql) => {
    if (!(await claimPoll(sql, clusterId, batch, epoch))) return null;
    await writeSamples(sql, clusterId, batch, cache.layouts);
    const document = JSON.stringify(nodeStatesOf(batch));
    if (document !== cache.nodeStates) {
      await putRows(sql, 'node_states', clusterId, [{ at: batch.at, document }], ['at']);
      cache.nodeStates = document;
    }
    await writeClusterState(sql, clusterId, batch);
    await writeEvents(sql, clusterId, batch);
    await writeJudgement(sql, clusterId, batch.judgement);
    return cache;
  });
}

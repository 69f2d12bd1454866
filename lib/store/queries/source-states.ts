import type { Failure } from '@/lib/model/outcome';
import type { Sql } from '../sql';
import { nodeStatesAt, type NodeState } from './node-states';

export interface SourceStates {
  adminFailure: Failure | null;
  nodes: NodeState[];
}

/** How each source answered the poll made at `at`. */
export async function sourceStates(sql: Sql, clusterId: number, at: number): Promise<SourceStates> {
  const [poll] = await sql.rows<{ failures: string | null }>(
    'SELECT failures FROM polls WHERE cluster_id = $1 AND at = $2',
    [clusterId, at],
  );
  const failures = JSON.parse(poll?.failures ?? '[]') as { source: unknown; failure: Failure }[];
  return {
    adminFailure: failures.find(({ source }) => source === 'admin')?.failure ?? null,
    nodes: await nodeStatesAt(sql, clusterId, at),
  };
}

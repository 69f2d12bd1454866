import type { BrokerSummary } from '@/lib/model/history';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';

export type NodeState = Pick<BrokerSummary, 'id' | 'role' | 'up' | 'dialect' | 'failure'>;

export async function nodeStatesAt(sql: Sql, clusterId: number, at: number): Promise<NodeState[]> {
  const rows = await sql.rows<DocumentRow>(
    'SELECT document FROM node_states WHERE cluster_id = $1 AND at <= $2 ORDER BY at DESC LIMIT 1',
    [clusterId, Math.floor(at)],
  );
  return documentsOf<NodeState[]>(rows).flat();
}

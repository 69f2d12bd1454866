import type { PollBatch } from '@/lib/model/poll-batch';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';

/** As the last poll that carried it gave it. */
export async function clusterDocument<Name extends 'brokers' | 'groups' | 'setup'>(
  sql: Sql,
  clusterId: number,
  name: Name,
): Promise<PollBatch[Name] | null> {
  const rows = await sql.rows<DocumentRow>(
    'SELECT document FROM cluster_documents WHERE cluster_id = $1 AND name = $2',
    [clusterId, name],
  );
  return documentsOf<PollBatch[Name]>(rows)[0] ?? null;
}

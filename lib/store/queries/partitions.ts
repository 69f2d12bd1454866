import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { Sql } from '../sql';
import { documentsOf, toStoredTextOrNull, type DocumentRow } from '../stored-forms';

export async function partitions(
  sql: Sql,
  clusterId: number,
  { topic }: { topic?: string } = {},
): Promise<PartitionState[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT document FROM partitions WHERE cluster_id = $1 AND ($2::text IS NULL OR topic = $2)
     ORDER BY topic COLLATE "C", partition`,
    [clusterId, toStoredTextOrNull(topic ?? null)],
  );
  return documentsOf(rows);
}

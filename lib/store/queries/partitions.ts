import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { Sql } from '../sql';
import { documentsOf, toStoredTextOrNull, type DocumentRow } from '../stored-forms';

export async function partitions(
  sql: Sql,
  clusterId: number,
  { topic }: { topic?: string } = {},
): Promise<PartitionState[]> {
  // One row for each topic: the driver takes longer over a row than JSON does over a partition.
  const rows = await sql.rows<DocumentRow>(
    `SELECT '[' || string_agg(document, ',') || ']' AS document FROM partitions
     WHERE cluster_id = $1 AND ($2::text IS NULL OR topic = $2)
     GROUP BY topic ORDER BY topic COLLATE "C"`,
    [clusterId, toStoredTextOrNull(topic ?? null)],
  );
  return documentsOf<PartitionState[]>(rows).flatMap((states) =>
    states.sort((a, b) => a.partition - b.partition),
  );
}

import type { PartitionId, PartitionState } from '@/lib/model/admin-snapshot';
import type { Sql } from '../sql';
import { documentsOf, toStoredText, type DocumentRow } from '../stored-forms';

export async function partitionStatesAt(
  sql: Sql,
  clusterId: number,
  at: number,
  partitions: readonly PartitionId[],
): Promise<PartitionState[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT document FROM unnest($3::text[], $4::bigint[]) AS wanted(topic, partition), LATERAL (
       SELECT document FROM partition_changes
       WHERE cluster_id = $1 AND topic = wanted.topic AND partition = wanted.partition AND at <= $2
       ORDER BY at DESC LIMIT 1) latest`,
    [
      clusterId,
      Math.floor(at),
      partitions.map(({ topic }) => toStoredText(topic)),
      partitions.map(({ partition }) => partition),
    ],
  );
  return documentsOf(rows);
}

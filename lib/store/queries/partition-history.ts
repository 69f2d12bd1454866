import type { PartitionId, PartitionState } from '@/lib/model/admin-snapshot';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { toStoredText, type DocumentRow } from '../stored-forms';
import { rangeValues } from './in-range';

const MOST_STATES = 2_000;

/** The state in force when the range began and each later one, oldest first; of very many, the latest. */
export async function partitionHistory(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { topic, partition }: PartitionId,
): Promise<(PartitionState & { at: number })[]> {
  const own = 'FROM partition_changes WHERE cluster_id = $1 AND topic = $4 AND partition = $5';
  const rows = await sql.rows<DocumentRow & { at: number }>(
    `SELECT at, document ${own} AND at <= $3 AND at >= coalesce((SELECT max(at) ${own} AND at <= $2), 0)
     ORDER BY at DESC LIMIT ${MOST_STATES}`,
    [...rangeValues(clusterId, range), toStoredText(topic), partition],
  );
  return rows
    .reverse()
    .map(({ at, document }) => ({ ...(JSON.parse(document) as PartitionState), at }));
}

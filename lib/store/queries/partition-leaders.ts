import type { Sql } from '../sql';
import { fromStoredText, toStoredTextOrNull } from '../stored-forms';

/** Each topic's present leaders, by partition. Several times quicker than the partitions' whole states. */
export async function partitionLeaders(
  sql: Sql,
  clusterId: number,
  topic?: string,
): Promise<Map<string, (number | null)[]>> {
  const rows = await sql.rows<{ topic: string; leaders: (number | null)[] }>(
    `SELECT topic, json_agg(leader ORDER BY partition) AS leaders FROM partitions
     WHERE cluster_id = $1 AND ($2::text IS NULL OR topic = $2) GROUP BY topic`,
    [clusterId, toStoredTextOrNull(topic ?? null)],
  );
  return new Map(rows.map((row) => [fromStoredText(row.topic), row.leaders]));
}

import type { IsrEventCount } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { fromStoredText, toStoredTextOrNull } from '../stored-forms';
import { AT_IN_RANGE, rangeValues } from './in-range';

export async function isrEventCounts(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { topic }: { topic?: string } = {},
): Promise<IsrEventCount[]> {
  // A row for each topic: the driver takes longer over a row than JSON does over a partition.
  const rows = await sql.rows<{
    topic: string;
    counts: [number, number, number, number, number][];
  }>(
    `SELECT topic, json_agg(ARRAY[partition, shrinks, expands, changes, last]) AS counts FROM (
       SELECT topic, partition, max(at) AS last,
         count(*) FILTER (WHERE kind = 'shrink') AS shrinks,
         count(*) FILTER (WHERE kind = 'expand') AS expands,
         count(*) FILTER (WHERE kind = 'leader') AS changes
       FROM isr_events WHERE ${AT_IN_RANGE} AND ($4::text IS NULL OR topic = $4)
       GROUP BY topic, partition) counted
     GROUP BY topic ORDER BY topic COLLATE "C"`,
    [...rangeValues(clusterId, range), toStoredTextOrNull(topic ?? null)],
  );
  return rows
    .flatMap((row) => {
      const topic = fromStoredText(row.topic);
      return row.counts
        .sort(([a], [b]) => a - b)
        .map(([partition, shrinks, expands, leaderChanges, lastAt]) => ({
          topic,
          partition,
          shrinks,
          expands,
          leaderChanges,
          lastAt,
        }));
    })
    .sort((a, b) => b.shrinks - a.shrinks);
}

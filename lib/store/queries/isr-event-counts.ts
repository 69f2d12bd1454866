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
  const rows = await sql.rows<IsrEventCount>(
    `SELECT topic, partition, max(at) AS "lastAt",
       count(*) FILTER (WHERE kind = 'shrink') AS shrinks,
       count(*) FILTER (WHERE kind = 'expand') AS expands,
       count(*) FILTER (WHERE kind = 'leader') AS "leaderChanges"
     FROM isr_events WHERE ${AT_IN_RANGE} AND ($4::text IS NULL OR topic = $4)
     GROUP BY topic, partition ORDER BY shrinks DESC, topic COLLATE "C", partition`,
    [...rangeValues(clusterId, range), toStoredTextOrNull(topic ?? null)],
  );
  return rows.map((row) => ({ ...row, topic: fromStoredText(row.topic) }));
}

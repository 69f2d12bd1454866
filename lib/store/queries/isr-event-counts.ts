import type { IsrEventCount } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { fromStoredText, toStoredTextOrNull } from '../stored-forms';
import { countNumbers } from './count-numbers';
import { AT_IN_RANGE, rangeValues } from './in-range';

/** In no order. */
export async function isrEventCounts(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { topic }: { topic?: string } = {},
): Promise<IsrEventCount[]> {
  const listOf = (kind: string) =>
    `coalesce(string_agg(partition::text, ',') FILTER (WHERE kind = '${kind}'), '') AS ${kind}`;
  const rows = await sql.rows<Record<'topic' | 'shrink' | 'expand' | 'leader', string>>(
    `SELECT topic, ${listOf('shrink')}, ${listOf('expand')}, ${listOf('leader')}
     FROM isr_events WHERE ${AT_IN_RANGE} AND ($4::text IS NULL OR topic = $4) GROUP BY topic`,
    [...rangeValues(clusterId, range), toStoredTextOrNull(topic ?? null)],
  );
  return rows.flatMap((row) => {
    const topic = fromStoredText(row.topic);
    const [shrinks, expands, changes] = [
      countNumbers(row.shrink),
      countNumbers(row.expand),
      countNumbers(row.leader),
    ];
    return [...new Set([...shrinks.keys(), ...expands.keys(), ...changes.keys()])].map(
      (partition) => ({
        topic,
        partition,
        shrinks: shrinks.get(partition) ?? 0,
        expands: expands.get(partition) ?? 0,
        leaderChanges: changes.get(partition) ?? 0,
      }),
    );
  });
}

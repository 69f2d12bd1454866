import type { IsrEvent } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { toStoredTextOrNull, type DocumentRow } from '../stored-forms';
import { AT_IN_RANGE, rangeValues } from './in-range';

export interface IsrEventFilter {
  topic?: string;
  partition?: number;
  limit: number;
  /** The id of the last event of the page before. */
  after?: number;
  newestFirst?: boolean;
}

export async function isrEvents(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { topic, partition, limit, after, newestFirst }: IsrEventFilter,
): Promise<(IsrEvent & { id: number })[]> {
  const [beyond, order] = newestFirst ? ['<', 'DESC'] : ['>', 'ASC'];
  const rows = await sql.rows<DocumentRow & { id: number }>(
    `SELECT id, document FROM isr_events
     WHERE ${AT_IN_RANGE}
       AND ($4::text IS NULL OR topic = $4) AND ($5::bigint IS NULL OR partition = $5)
       AND ($6::bigint IS NULL
         OR (at, id) ${beyond} (SELECT at, id FROM isr_events WHERE cluster_id = $1 AND id = $6))
     ORDER BY at ${order}, id ${order} LIMIT $7`,
    [...rangeValues(clusterId, range), toStoredTextOrNull(topic ?? null), partition, after, limit],
  );
  return rows.map(({ id, document }) => ({ ...(JSON.parse(document) as IsrEvent), id }));
}

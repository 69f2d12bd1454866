import type { PartitionFilter } from '@/lib/model/isr';
import type { IsrEvent } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { toStoredTextOrNull, type DocumentRow } from '../stored-forms';
import { AT_IN_RANGE, rangeValues } from './in-range';

/**
 * A document's list of brokers as text, such as `1,2`; empty if it has none. Far quicker than parsing
 * it, and safe, since a quote inside a name is escaped.
 */
export const listIn = (field: string): string =>
  `split_part(split_part(document, '"${field}":[', 2), ']', 1)`;

/** For events and partitions' states alike, with `filterValues` as $4 to $6. */
export const MATCHES_FILTER = `($4::text IS NULL OR topic = $4) AND ($5::bigint IS NULL OR partition = $5)
  AND ($6::text IS NULL OR $6 = ANY(string_to_array(${listIn('replicas')}, ',')))`;

export const filterValues = ({ topic, partition, broker }: PartitionFilter) => [
  toStoredTextOrNull(topic ?? null),
  partition,
  broker,
];

export interface IsrEventFilter extends PartitionFilter {
  limit: number;
  /** The id of the last event of the page before. */
  after?: number;
  newestFirst?: boolean;
}

export async function isrEvents(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { limit, after, newestFirst, ...filter }: IsrEventFilter,
): Promise<(IsrEvent & { id: number })[]> {
  const [beyond, order] = newestFirst ? ['<', 'DESC'] : ['>', 'ASC'];
  const rows = await sql.rows<DocumentRow & { id: number }>(
    `SELECT id, document FROM isr_events
     WHERE ${AT_IN_RANGE} AND ${MATCHES_FILTER}
       AND ($7::bigint IS NULL
         OR (at, id) ${beyond} (SELECT at, id FROM isr_events WHERE cluster_id = $1 AND id = $7))
     ORDER BY at ${order}, id ${order} LIMIT $8`,
    [...rangeValues(clusterId, range), ...filterValues(filter), after, limit],
  );
  return rows.map(({ id, document }) => Object.assign(JSON.parse(document) as IsrEvent, { id }));
}

import { groupBy } from '@/lib/analysis/group-by';
import type { PartitionId, PartitionState } from '@/lib/model/admin-snapshot';
import type { Held } from '@/lib/model/history';
import type { PartitionCount, PartitionFilter } from '@/lib/model/isr';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import {
  documentsOf,
  fromStoredText,
  toStoredText,
  toStoredTextOrNull,
  type DocumentRow,
} from '../stored-forms';
import { AT_IN_RANGE, HELD_IN_RANGE, momentValues, rangeValues } from './in-range';
import { filterValues, listIn, MATCHES_FILTER } from './isr-events';

// Most of these give a row for each topic: the driver takes longer over a row than JSON does
// over a partition.

const MOST_STATES = 2_000;

/** The document with the row's times added, without parsing it. */
const HELD_DOCUMENT = `'{"since":' || at || ',"until":' || coalesce(until::text, 'null') || ',' || substr(document, 2)`;

/** Topics that were deleted later are among them, and those deleted earlier are not. */
export async function partitionsAt(
  sql: Sql,
  clusterId: number,
  at: number,
  { topic }: { topic?: string } = {},
): Promise<PartitionState[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT '[' || string_agg(document, ',') || ']' AS document FROM partition_changes
     WHERE ${HELD_IN_RANGE} AND ($4::text IS NULL OR topic = $4)
     GROUP BY topic ORDER BY topic COLLATE "C"`,
    [...momentValues(clusterId, at), toStoredTextOrNull(topic ?? null)],
  );
  return documentsOf<PartitionState[]>(rows).flatMap((states) =>
    states.sort((a, b) => a.partition - b.partition),
  );
}

/**
 * Those of `partitionsAt` the end of the range that were leaderless or short of a replica then, or
 * had an event in it. An ISR holds only replicas, so its list is shorter if any is missing.
 */
export async function unsettledPartitions(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
): Promise<PartitionState[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT '[' || string_agg(document, ',') || ']' AS document FROM partition_changes
     WHERE cluster_id = $1 AND at <= $3 AND (until IS NULL OR until > $3)
       AND (leader IS NULL OR octet_length(${listIn('isr')}) <> octet_length(${listIn('replicas')})
         OR (topic, partition) IN (SELECT topic, partition FROM isr_events WHERE ${AT_IN_RANGE}))
     GROUP BY topic ORDER BY topic COLLATE "C"`,
    rangeValues(clusterId, range),
  );
  return documentsOf<PartitionState[]>(rows).flatMap((states) =>
    states.sort((a, b) => a.partition - b.partition),
  );
}

/** How many `partitionsAt` would give, by topic and in no order. */
export async function partitionCounts(
  sql: Sql,
  clusterId: number,
  at: number,
  filter: PartitionFilter = {},
): Promise<PartitionCount[]> {
  const rows = await sql.rows<PartitionCount>(
    `SELECT topic, count(*)::int AS partitions,
       (count(*) FILTER (WHERE strpos(${listIn('replicas')}, ',') = 0
         AND (leader IS NOT NULL OR strpos(document, '"possibleLeaders":[') > 0)))::int AS unreplicated
     FROM partition_changes WHERE ${HELD_IN_RANGE} AND ${MATCHES_FILTER} GROUP BY topic`,
    [...momentValues(clusterId, at), ...filterValues(filter)],
  );
  return rows.map((row) => ({ ...row, topic: fromStoredText(row.topic) }));
}

/** `partitionsAt` for two times. A state that held at both is read once, and is in both lists. */
export async function partitionsAtBoth(sql: Sql, clusterId: number, first: number, second: number) {
  const heldAt = (time: string) => `(at <= ${time} AND (until IS NULL OR until > ${time}))`;
  const rows = await sql.rows<DocumentRow & { topic: string; atFirst: boolean; atSecond: boolean }>(
    `SELECT topic, ${heldAt('$2')} AS "atFirst", ${heldAt('$3')} AS "atSecond",
       '[' || string_agg(document, ',') || ']' AS document
     FROM partition_changes WHERE cluster_id = $1 AND (${heldAt('$2')} OR ${heldAt('$3')})
     GROUP BY 1, 2, 3 ORDER BY topic COLLATE "C"`,
    [clusterId, Math.floor(first), Math.floor(second)],
  );
  const parts = rows.map((row) => ({
    ...row,
    states: JSON.parse(row.document) as PartitionState[],
  }));
  const topics = [...groupBy(parts, ({ topic }) => topic).values()];
  const statesOf = (time: 'atFirst' | 'atSecond') =>
    topics.flatMap((own) =>
      own
        .flatMap((part) => (part[time] ? part.states : []))
        .sort((a, b) => a.partition - b.partition),
    );
  return [statesOf('atFirst'), statesOf('atSecond')] as const;
}

/** Every state that held at some time in the range, by topic, partition and time. */
export async function partitionsDuring(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { topics }: { topics?: string[] } = {},
): Promise<Held<PartitionState>[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT '[' || string_agg(${HELD_DOCUMENT}, ',') || ']' AS document FROM partition_changes
     WHERE ${HELD_IN_RANGE} AND ($4::text[] IS NULL OR topic = ANY($4))
     GROUP BY topic ORDER BY topic COLLATE "C"`,
    [...rangeValues(clusterId, range), topics?.map(toStoredText)],
  );
  return documentsOf<Held<PartitionState>[]>(rows).flatMap((states) =>
    states.sort((a, b) => a.partition - b.partition || a.since - b.since),
  );
}

/** The last state in the range of each partition that was deleted in it, and not made again. */
export async function partitionsDeleted(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { topic }: { topic?: string } = {},
): Promise<Held<PartitionState>[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT ${HELD_DOCUMENT} AS document FROM partition_changes ended
     WHERE cluster_id = $1 AND until > $2 AND until <= $3 AND ($4::text IS NULL OR topic = $4)
       AND NOT EXISTS (SELECT FROM partition_changes WHERE cluster_id = $1
         AND topic = ended.topic AND partition = ended.partition AND at > ended.at AND at <= $3)
     ORDER BY topic COLLATE "C", partition`,
    [...rangeValues(clusterId, range), toStoredTextOrNull(topic ?? null)],
  );
  return documentsOf(rows);
}

/** One partition's states in the range, oldest first; of very many, the latest. */
export async function partitionHistory(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { topic, partition }: PartitionId,
): Promise<(PartitionState & { at: number; until: number | null })[]> {
  const rows = await sql.rows<DocumentRow & { at: number; until: number | null }>(
    `SELECT at, until, document FROM partition_changes
     WHERE ${HELD_IN_RANGE} AND topic = $4 AND partition = $5 ORDER BY at DESC LIMIT ${MOST_STATES}`,
    [...rangeValues(clusterId, range), toStoredText(topic), partition],
  );
  return rows
    .reverse()
    .map(({ document, ...times }) => ({ ...(JSON.parse(document) as PartitionState), ...times }));
}

/**
 * Each topic's leaders by partition, as they last were in the range. Several times quicker than
 * the partitions' whole states.
 */
export async function partitionLeaders(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  topic?: string,
): Promise<Map<string, (number | null)[]>> {
  const rows = await sql.rows<{ topic: string; leaders: (number | null)[] }>(
    `WITH remaining AS (
       SELECT topic, json_agg(leader ORDER BY partition) AS leaders FROM partition_changes
       WHERE ${HELD_IN_RANGE} AND (until IS NULL OR until > $3) AND ($4::text IS NULL OR topic = $4)
       GROUP BY topic
     ), deleted AS (
       SELECT topic, partition, leader, until = max(until) OVER (PARTITION BY topic) AS is_last
       FROM partition_changes WHERE ${HELD_IN_RANGE} AND until > $2 AND until <= $3
         AND ($4::text IS NULL OR topic = $4) AND topic NOT IN (SELECT topic FROM remaining))
     SELECT * FROM (
       SELECT * FROM remaining UNION ALL
       SELECT topic, json_agg(leader ORDER BY partition) FROM deleted WHERE is_last GROUP BY topic
     ) topics ORDER BY topic COLLATE "C"`,
    [...rangeValues(clusterId, range), toStoredTextOrNull(topic ?? null)],
  );
  return new Map(rows.map((row) => [fromStoredText(row.topic), row.leaders]));
}

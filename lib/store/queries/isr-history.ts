import type { Departures, PartitionFilter, ReplicaCount } from '@/lib/model/isr';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { fromStoredText } from '../stored-forms';
import { AT_IN_RANGE, HELD_IN_RANGE, rangeValues } from './in-range';
import { filterValues, listIn, MATCHES_FILTER } from './isr-events';

interface IsrHistoryFilter extends PartitionFilter {
  /** The sums are made in the database, so a narrower view has to choose its topics before. */
  includesTopic?: (topic: string) => boolean;
}

const IS_COUNTED = `${MATCHES_FILTER} AND ($7::text[] IS NULL OR topic = ANY($7))`;

/** $1 to $7, for rows that `source` gives. */
async function valuesFor(
  sql: Sql,
  source: string,
  inRange: number[],
  { includesTopic, ...filter }: IsrHistoryFilter,
) {
  const topics =
    includesTopic &&
    (await sql.rows<{ topic: string }>(`SELECT DISTINCT topic FROM ${source}`, inRange))
      .map(({ topic }) => topic)
      .filter((topic) => includesTopic(fromStoredText(topic)));
  return [...inRange, ...filterValues(filter), topics];
}

/**
 * Each broker's replicas, counted by the stretch for which their partitions' states held. As in a
 * partition's lanes, all replicas of an offline one are out. One that is being added is left aside.
 */
export async function replicaCounts(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  filter: IsrHistoryFilter = {},
): Promise<ReplicaCount[]> {
  const source = `partition_changes WHERE ${HELD_IN_RANGE}`;
  return sql.rows<ReplicaCount>(
    `WITH alike AS (
       SELECT greatest(at, $2) AS since, least(until, $3::bigint + 1) AS until, count(*)::int AS partitions,
         ${listIn('replicas')} AS replicas, ${listIn('adding')} AS adding,
         CASE WHEN leader IS NULL AND strpos(document, '"possibleLeaders":[') = 0 THEN ''
           ELSE ${listIn('isr')} END AS isr
       FROM ${source} AND ${IS_COUNTED} GROUP BY 1, 2, 4, 5, 6),
     replicas AS (
       SELECT since, until, partitions, adding, string_to_array(isr, ',') AS isr,
         unnest(string_to_array(replicas, ',')) AS broker FROM alike)
     SELECT broker::int, since AS "from", until AS "to", sum(partitions) AS held,
       coalesce(sum(partitions) FILTER (WHERE broker <> ALL(isr)), 0) AS out
     FROM replicas WHERE adding = '' OR broker = ANY(isr) OR broker <> ALL(string_to_array(adding, ','))
     GROUP BY broker, since, until`,
    await valuesFor(sql, source, rangeValues(clusterId, range), filter),
  );
}

/** Replicas that left an ISR, other than by reassignment. `lastMs` keeps that much, up to the last of them. */
export async function isrDepartures(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  { lastMs, ...filter }: IsrHistoryFilter & { lastMs?: number } = {},
): Promise<Departures[]> {
  const source = `isr_events WHERE ${AT_IN_RANGE}`;
  const departures = `${source} AND kind = 'shrink' AND ${IS_COUNTED}
    AND strpos(document, '"reason":"reassignment"') = 0`;
  return sql.rows<Departures>(
    `WITH alike AS (
       SELECT ${listIn('brokers')} AS brokers,
         split_part(split_part(document, '"leader":', 2), ',', 1) AS leader,
         strpos(document, '"reason":"broker-away"') > 0 AS away,
         count(*)::int AS count, min(at) AS first, max(at) AS last
       FROM ${departures} AND at >= CASE WHEN $8::bigint IS NULL THEN $2
         ELSE (SELECT max(at) - $8 FROM ${departures}) END
       GROUP BY 1, 2, 3)
     SELECT broker::int, nullif(rtrim(leader, '}'), 'null')::int AS leader, away AS "wasAway",
       sum(count) AS count, min(first) AS "firstAt", max(last) AS "lastAt"
     FROM alike, unnest(string_to_array(brokers, ',')) AS broker GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
    [...(await valuesFor(sql, source, rangeValues(clusterId, range), filter)), lastMs],
  );
}

import type { Departures, PartitionFilter, ReplicaCount } from '@/lib/model/isr';
import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { fromStoredText } from '../stored-forms';
import { countNumbers } from './count-numbers';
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
  const rows = await sql.rows<TimeRange & Record<'replicas' | 'isr' | 'adding', string>>(
    `SELECT greatest(at, $2) AS "from", least(until, $3::bigint + 1) AS "to",
       ${listIn('adding')} AS adding, string_agg(${listIn('replicas')}, ',') AS replicas,
       coalesce(string_agg(${listIn('isr')}, ',')
         FILTER (WHERE leader IS NOT NULL OR strpos(document, '"possibleLeaders":[') > 0), '') AS isr
     FROM ${source} AND ${IS_COUNTED} GROUP BY 1, 2, 3`,
    await valuesFor(sql, source, rangeValues(clusterId, range), filter),
  );
  return rows.flatMap(({ from, to, ...lists }) => {
    const [inSync, adding] = [countNumbers(lists.isr), countNumbers(lists.adding)];
    return [...countNumbers(lists.replicas)].map(([broker, replicas]) => {
      const synced = inSync.get(broker) ?? 0;
      const held = adding.has(broker) ? synced : replicas;
      return { broker, from, to, held, out: held - synced };
    });
  });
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

import type { KnownWatchList, WatchList } from '@/lib/model/watch-list';
import { NOW } from '@/lib/store/alerts/clock';
import type { Sql } from '../sql';

/**
 * Notes that a collector with this list is running, or has just been stopped. `hasEveryCluster`
 * says that there is no other list, and no watched cluster outside this one.
 */
export async function reportWatchList(sql: Sql, list: WatchList, stopped: boolean) {
  const [row] = await sql.rows<{ hasEveryCluster: boolean }>(
    `INSERT INTO watch_lists (id, clusters, sources, config_file, since, seen_at, stopped)
     VALUES ($1, $2, $3, $4, ${NOW}, ${NOW}, $5)
     ON CONFLICT (id) DO UPDATE SET clusters = excluded.clusters, sources = excluded.sources,
       config_file = excluded.config_file, seen_at = excluded.seen_at, stopped = excluded.stopped
     RETURNING NOT EXISTS (SELECT FROM watch_lists WHERE id <> $1) AND NOT EXISTS (
       SELECT FROM clusters WHERE retired_at IS NULL AND NOT demo AND name <> ALL($2)
     ) AS "hasEveryCluster"`,
    [list.id, list.clusters, list.sources, list.configFile, stopped],
    'report-watch-list',
  );
  return { hasEveryCluster: row?.hasEveryCluster ?? false };
}

export const watchLists = (sql: Sql): Promise<KnownWatchList[]> =>
  sql.rows(
    `SELECT id, clusters, sources, config_file AS "configFile", since, seen_at AS "seenAt", stopped,
       ARRAY(SELECT kafka_cluster_id FROM clusters c
             WHERE c.name = ANY(list.clusters) AND kafka_cluster_id IS NOT NULL) AS "kafkaIds"
     FROM watch_lists list ORDER BY id`,
  );

/** The new list inherits the old one's age. Nothing happens if the old one has reported since. */
export async function replaceWatchList(sql: Sql, old: KnownWatchList, by: string): Promise<void> {
  await sql.run(
    `WITH gone AS (DELETE FROM watch_lists WHERE id = $1 AND seen_at = $2 RETURNING since)
     UPDATE watch_lists list SET since = least(list.since, gone.since) FROM gone WHERE id = $3`,
    [old.id, old.seenAt, by],
  );
}

export async function dropWatchList(sql: Sql, id: string): Promise<void> {
  await sql.run('DELETE FROM watch_lists WHERE id = $1', [id]);
}

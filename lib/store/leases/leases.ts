import { LEASE_MS, type Lease, type Roster, type RunningCollector } from '@/lib/model/lease';
import type { Sql } from '../sql';

/** A longer time between two heartbeats is a break. */
const BREAK_MS = LEASE_MS / 2;
/** Time for every collector to reconnect after an outage, before any is taken for dead. */
const STEADY_MS = 5_000;

/** On the database's clock, and absolute, so that setting that clock back keeps no lease alive. */
const msSince = (column: string) => `abs(extract(epoch FROM now() - ${column})) * 1000`;

const rosterOf = (collectors: string) =>
  `SELECT (SELECT json_agg(leases ORDER BY cluster) FROM leases) AS leases,
     (SELECT json_agg(json_build_object('id', id, 'name', name, 'clusters', clusters,
        'steady', ${msSince('since')} >= ${STEADY_MS} AND ${msSince('seen_at')} <= ${BREAK_MS},
        'silent', ${msSince('seen_at')} > ${LEASE_MS}) ORDER BY since, id)
      FROM ${collectors}) AS collectors`;

export type Leases = ReturnType<typeof createLeases>;

/** `id` is also the `application_name` of this process's write transactions. */
export function createLeases(sql: Sql, id: string) {
  async function readRoster(...query: Parameters<Sql['rows']>): Promise<Roster> {
    const [row] = await sql.rows<{ collectors: RunningCollector[] | null; leases: Lease[] | null }>(
      ...query,
    );
    return { collectors: row?.collectors ?? [], leases: row?.leases ?? [] };
  }

  return {
    id,

    /** Gives the roster as well: this runs every second, and each round trip costs. */
    heartbeat: (name: string, clusters: string[]): Promise<Roster> =>
      readRoster(
        `WITH own AS (
           INSERT INTO collectors AS c (id, name, clusters, since, seen_at) VALUES ($1, $2, $3, now(), now())
           ON CONFLICT (id) DO UPDATE SET seen_at = now(),
             since = CASE WHEN ${msSince('c.seen_at')} > ${BREAK_MS} THEN now() ELSE c.since END
           RETURNING *)
         ${rosterOf('(TABLE own UNION ALL SELECT * FROM collectors WHERE id <> $1) everyone')}`,
        [id, name, clusters],
        'heartbeat',
      ),

    roster: (): Promise<Roster> => readRoster(rosterOf('collectors')),

    /**
     * Removes the silent collectors and gives their names. Their open transactions are ended: one
     * that froze in the middle of a write would keep its locks.
     */
    async evictSilent(): Promise<string[]> {
      const rows = await sql.rows<{ name: string }>(
        `WITH gone AS (
           DELETE FROM collectors WHERE ${msSince('seen_at')} > ${LEASE_MS} RETURNING id, name)
         SELECT name, (SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
                       WHERE application_name = gone.id AND usename = current_user)
         FROM gone`,
      );
      return rows.map(({ name }) => name);
    },

    /** Does nothing if the lease has moved since it was at `epoch`. Waits for a write under way. */
    async assign(cluster: string, epoch: number, holder: string): Promise<void> {
      await sql.run(
        `INSERT INTO leases (cluster, holder, epoch) VALUES ($1, $2, $3::int + 1)
         ON CONFLICT (cluster) DO UPDATE SET holder = excluded.holder, epoch = excluded.epoch
           WHERE leases.epoch = $3`,
        [cluster, holder, epoch],
      );
    },

    leave: async () => void (await sql.run('DELETE FROM collectors WHERE id = $1', [id])),
  };
}

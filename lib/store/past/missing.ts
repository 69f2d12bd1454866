import { gapAfterMs } from '@/lib/diagnosis/coverage';
import { unite, type Stretch } from '@/lib/model/backfill';
import { MINUTE_MS } from '@/lib/model/time-range';
import type { NodeState } from '../queries/node-states';
import type { Sql } from '../sql';

/** A scrape that was only slow counts for the polls that it missed, and takes less than this. */
const LONGEST_PENDING_MS = 2 * MINUTE_MS;

/** Between two polls. The later one speaks for the interval before it. */
async function unpolled(sql: Sql, clusterId: number, from: number): Promise<Stretch[]> {
  const rows = await sql.rows<{ last: number | null; next: number; ms: number; longest: number }>(
    `SELECT * FROM (
       SELECT lag(until) OVER runs AS last, since AS next, interval_ms AS ms,
         greatest(interval_ms, lag(interval_ms) OVER runs) AS longest
       FROM coverage WHERE cluster_id = $1 WINDOW runs AS (ORDER BY since)) pairs
     WHERE next > $2 AND (last IS NULL OR next - last > 2 * longest)`,
    [clusterId, from],
  );
  return rows
    .filter(({ last, next, longest }) => next - (last ?? 0) > gapAfterMs(longest))
    .map(({ last, next, ms }) => ({ from: (last ?? 0) + 1, to: next - ms + 1 }));
}

/** Times that have ended, in which there were polls and none of them got any node's metrics. */
async function unscraped(sql: Sql, clusterId: number, from: number): Promise<Stretch[]> {
  const intervalAt = (time: string) =>
    `(SELECT interval_ms FROM coverage WHERE cluster_id = $1 AND since <= ${time} ORDER BY since DESC LIMIT 1)`;
  const rows = await sql.rows<{
    at: number;
    next: number | null;
    document: string;
    ms: number;
    nextMs: number;
  }>(
    `SELECT *, ${intervalAt('at')} AS ms, ${intervalAt('next')} AS "nextMs" FROM (
       SELECT at, lead(at) OVER (ORDER BY at) AS next, document FROM node_states WHERE cluster_id = $1) states
     WHERE (next IS NULL OR next > $2) AND document NOT LIKE '%"dialect":"%' ORDER BY at`,
    [clusterId, from],
  );
  const runs: ((typeof rows)[number] & { hasFailed: boolean })[] = [];
  for (const row of rows) {
    const nodes = JSON.parse(row.document) as NodeState[];
    const hasFailed = nodes.every(({ failure }) => failure);
    const last = runs.at(-1);
    if (last?.next !== row.at) runs.push({ ...row, hasFailed });
    else
      Object.assign(last, {
        next: row.next,
        nextMs: row.nextMs,
        hasFailed: last.hasFailed || hasFailed,
      });
  }
  return runs.flatMap(({ at, next, ms, nextMs, hasFailed }) =>
    next !== null && next - at > (hasFailed ? ms : Math.max(gapAfterMs(ms), LONGEST_PENDING_MS))
      ? { from: at - ms + 1, to: next - nextMs + 1 }
      : [],
  );
}

/** The times before the last poll, and after `from`, of which no metrics are stored. */
export const missingMetrics = async (sql: Sql, clusterId: number, from: number) =>
  unite([...(await unpolled(sql, clusterId, from)), ...(await unscraped(sql, clusterId, from))]);

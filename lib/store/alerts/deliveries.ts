import type { DeliveryRecord, Message } from '@/lib/model/alert';
import type { Sql } from '../sql';
import { fromStoredTextOrNull, toStoredText, type DocumentRow } from '../stored-forms';

const MOST = 500;

/** At most 500: those not sent first, and then the newest. `key` narrows them to one incident. */
export async function deliveries(
  sql: Sql,
  clusterId: number,
  key?: string,
): Promise<DeliveryRecord[]> {
  const rows = await sql.rows<DocumentRow & Omit<DeliveryRecord, 'message'>>(
    `SELECT route, state, queued_at AS "queuedAt", due_at AS "dueAt", attempts, problem, document
     FROM deliveries WHERE cluster_id = $1 AND ($2::text IS NULL OR key = $2)
     ORDER BY state = 'sent', queued_at DESC, step DESC, route LIMIT ${MOST}`,
    [clusterId, key === undefined ? null : toStoredText(key)],
  );
  return rows.map(({ document, problem, ...row }) => ({
    ...row,
    problem: fromStoredTextOrNull(problem),
    message: JSON.parse(document) as Message,
  }));
}

export interface RouteBacklog {
  route: string;
  waiting: number;
  oldestWaitingAt: number | null;
  /** Given up on since the time asked for. */
  failed: number;
  /** One of those is later than the last that got through. */
  failing: boolean;
}

export function routeBacklogs(sql: Sql, clusterId: number, since: number): Promise<RouteBacklog[]> {
  return sql.rows<RouteBacklog>(
    `SELECT route, count(*) FILTER (WHERE state = 'waiting') AS waiting,
       min(queued_at) FILTER (WHERE state = 'waiting') AS "oldestWaitingAt",
       count(*) FILTER (WHERE state = 'failed' AND due_at >= $2) AS failed,
       coalesce(max(due_at) FILTER (WHERE state = 'failed'), 0)
         > greatest(max(due_at) FILTER (WHERE state = 'sent'), $2) AS failing
     FROM deliveries WHERE cluster_id = $1 GROUP BY route ORDER BY route`,
    [clusterId, Math.floor(since)],
  );
}

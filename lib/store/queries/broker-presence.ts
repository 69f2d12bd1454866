import type { BrokerPresence } from '@/lib/model/history';
import { coveredMs, type TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { COVERAGE_IN_RANGE, rangeValues } from './in-range';
import type { NodeState } from './node-states';

export async function brokerPresence(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
): Promise<BrokerPresence> {
  const values = rangeValues(clusterId, range);
  const [polled, rows] = await Promise.all([
    sql.rows<TimeRange>(
      `SELECT since AS "from", until + interval_ms AS "to" FROM coverage WHERE ${COVERAGE_IN_RANGE}`,
      values,
    ),
    sql.rows<{ at: number; document: string }>(
      `SELECT at, document FROM node_states WHERE cluster_id = $1 AND at <= $3 AND at >=
         (SELECT coalesce(max(at), 0) FROM node_states WHERE cluster_id = $1 AND at <= $2)
       ORDER BY at`,
      values,
    ),
  ]);
  const stretches = rows.map(({ at, document }, index) => ({
    nodes: JSON.parse(document) as NodeState[],
    ms: coveredMs(polled, { from: Math.max(at, range.from), to: rows[index + 1]?.at ?? range.to }),
  }));
  const ids = new Set(stretches.flatMap(({ nodes }) => nodes.map(({ id }) => id)));
  const awaySeconds = new Map<number, number>();
  for (const { nodes, ms } of stretches) {
    const present = new Set(nodes.filter(({ up }) => up !== false).map(({ id }) => id));
    for (const id of ids) {
      if (!present.has(id)) awaySeconds.set(id, (awaySeconds.get(id) ?? 0) + ms / 1000);
    }
  }
  return { polledSeconds: coveredMs(polled, range) / 1000, awaySeconds };
}

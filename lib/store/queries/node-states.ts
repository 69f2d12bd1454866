import type { BrokerSummary, NodeLine, TimeSeries } from '@/lib/model/history';
import type { KnownBroker } from '@/lib/model/observation';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';
import { LATEST } from './in-range';

export type NodeState = Pick<BrokerSummary, 'id' | 'role' | 'up' | 'dialect' | 'failure'>;

export async function nodeStatesAt(sql: Sql, clusterId: number, at: number): Promise<NodeState[]> {
  const rows = await sql.rows<DocumentRow>(
    'SELECT document FROM node_states WHERE cluster_id = $1 AND at <= $2 ORDER BY at DESC LIMIT 1',
    [clusterId, Math.floor(at)],
  );
  return documentsOf<NodeState[]>(rows).flat();
}

export async function knownBrokers(
  sql: Sql,
  clusterId: number,
  at = LATEST,
): Promise<KnownBroker[]> {
  const rows = await sql.rows<DocumentRow>(
    'SELECT document FROM broker_changes WHERE cluster_id = $1 AND at <= $2 ORDER BY at DESC LIMIT 1',
    [clusterId, Math.floor(at)],
  );
  return documentsOf<KnownBroker[]>(rows).flat();
}

/** Those that were known then, and not seen to be away. */
export async function liveBrokersAt(sql: Sql, clusterId: number, at: number): Promise<number> {
  const nodes = await nodeStatesAt(sql, clusterId, at);
  return nodes.filter(({ role, up }) => role === 'broker' && up !== false).length;
}

/** Marks the lines of controllers, by the role that each node had at either end of the series. */
export async function withRoles<Line extends NodeLine>(
  sql: Sql,
  clusterId: number,
  series: TimeSeries<Line>,
): Promise<TimeSeries<Line>> {
  const { times, stepMs, lines } = series;
  const [first, last] = [times[0], times.at(-1)];
  if (lines.length === 0 || first === undefined || last === undefined) return series;
  const nodes = [
    ...(await nodeStatesAt(sql, clusterId, first)),
    ...(await nodeStatesAt(sql, clusterId, last + stepMs)),
  ];
  const roles = new Map(nodes.map(({ id, role }) => [id, role]));
  const mark = (line: Line): Line =>
    roles.get(line.brokerId) === 'controller' ? { ...line, isController: true } : line;
  return { ...series, lines: lines.map(mark) };
}

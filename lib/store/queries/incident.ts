import { chartPlan, MOST_ISR_EVENTS } from '@/lib/answer/incidents/chart-plan';
import type { Finding, Incident } from '@/lib/model/finding';
import type { IncidentCharts, IncidentRecord } from '@/lib/model/history';
import { incidentOf } from '../first-release';
import type { Sql } from '../sql';
import { hashId, type DocumentRow } from '../stored-forms';
import { brokerSeries } from './broker-series';
import { clientSeries } from './client-series';
import { ALL_SPELLS, findingsWhere } from './findings';
import { isrEvents } from './isr-events';
import { marks } from './marks';
import { withRoles } from './node-states';

const POINTS = 240;

export async function chartsOf(
  sql: Sql,
  clusterId: number,
  incident: Incident,
  findings: Finding[],
  hasPolls = false,
): Promise<IncidentCharts> {
  const { range, signals, clients, concernsReplicas } = chartPlan(incident, findings);
  const options = { points: POINTS, hasPolls };
  return {
    range,
    brokers: await brokerSeries(sql, clusterId, range, { signals, ...options }),
    clients: await clientSeries(sql, clusterId, range, { series: clients, ...options }),
    isrEvents: concernsReplicas
      ? await isrEvents(sql, clusterId, range, { limit: MOST_ISR_EVENTS })
      : [],
    marks: await marks(sql, clusterId, range),
  };
}

/** The first release kept no roles with the lines. */
async function keptCharts(sql: Sql, clusterId: number, document: string): Promise<IncidentCharts> {
  const kept = JSON.parse(document) as IncidentCharts;
  return {
    ...kept,
    brokers: await withRoles(sql, clusterId, kept.brokers),
    clients: await withRoles(sql, clusterId, kept.clients),
  };
}

/** Its charts come from the samples until they have been copied out. */
export async function incident(
  sql: Sql,
  clusterId: number,
  id: string,
): Promise<IncidentRecord | null> {
  const values = [clusterId, hashId(id)];
  const [row] = await sql.rows<DocumentRow & { charts: string | null }>(
    'SELECT document, charts FROM incidents WHERE cluster_id = $1 AND id = $2',
    values,
  );
  if (!row) return null;
  const stored = incidentOf(row);
  const findings = await findingsWhere(sql, clusterId, ALL_SPELLS, 'incident_id = $2', hashId(id));
  const charts = row.charts
    ? await keptCharts(sql, clusterId, row.charts)
    : await chartsOf(sql, clusterId, stored, findings);
  return { ...stored, findings, charts };
}

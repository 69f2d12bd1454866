import type { AlertMessage } from '@/lib/model/alert';
import type { Coverage, Finding, Incident } from '@/lib/model/finding';
import type { ClusterRecord } from '@/lib/model/history';
import type { Silence } from '@/lib/model/silence';
import { incidentOf } from '../first-release';
import { findingsWhere, LAST_SPELL } from '../queries/findings';
import type { Sql } from '../sql';
import { documentsOf, fromStoredText, fromStoredTextOrNull, hashId } from '../stored-forms';
import type { DocumentRow } from '../stored-forms';
import { silences } from './silences';

export type WatchedCluster = Pick<
  ClusterRecord,
  'id' | 'name' | 'lastPollAt' | 'intervalMs' | 'halted' | 'retiredAt'
>;

export interface MadeAlert {
  route: string;
  open: boolean;
  message: AlertMessage;
}

export interface AlertFacts {
  /** The open ones, and all of those about the incidents of `findings`. */
  alerts: MadeAlert[];
  /** Those that are open, that ended lately, or whose alert is still open. */
  incidents: Incident[];
  /** Theirs, and the causes of those, each with its last spell. */
  findings: Finding[];
  silences: Silence[];
}

/** Never the demo, which must alert nobody. */
export async function realClusters(sql: Sql) {
  const rows = await sql.rows<WatchedCluster & { hasWaitingMessages: boolean }>(
    `SELECT id, name, last_poll_at AS "lastPollAt", interval_ms AS "intervalMs", halted,
       retired_at AS "retiredAt",
       id IN (SELECT cluster_id FROM deliveries WHERE state = 'waiting') AS "hasWaitingMessages"
     FROM clusters WHERE NOT demo ORDER BY id`,
    [],
    'real-clusters',
  );
  return rows.map((row) => ({
    ...row,
    name: fromStoredText(row.name),
    halted: fromStoredTextOrNull(row.halted),
  }));
}

/** Newest first. */
export async function latestCoverage(
  sql: Sql,
  clusterId: number,
  runs: number,
): Promise<Coverage[]> {
  return documentsOf(
    await sql.rows<DocumentRow>(
      'SELECT document FROM coverage WHERE cluster_id = $1 ORDER BY since DESC LIMIT $2',
      [clusterId, runs],
    ),
  );
}

export async function alertFacts(sql: Sql, clusterId: number, since: number): Promise<AlertFacts> {
  const alertsWhere = async (condition: string, ...values: unknown[]) => {
    const rows = await sql.rows<DocumentRow & Omit<MadeAlert, 'message'>>(
      `SELECT route, resolved_at IS NULL AS open, document FROM alerts
       WHERE cluster_id = $1 AND ${condition}`,
      [clusterId, ...values],
    );
    return rows.map(({ document, ...row }) => ({
      ...row,
      message: JSON.parse(document) as AlertMessage,
    }));
  };
  const open = await alertsWhere('resolved_at IS NULL');
  const incidents = (
    await sql.rows<DocumentRow>(
      `SELECT document FROM incidents
       WHERE cluster_id = $1 AND (closed_at IS NULL OR closed_at >= $2 OR id = ANY($3))
       ORDER BY opened_at, id`,
      [clusterId, Math.floor(since), open.map(({ message }) => hashId(message.key))],
    )
  ).map(incidentOf);
  const facts = {
    alerts: open,
    incidents,
    findings: [],
    silences: await silences(sql, clusterId, since),
  };
  if (incidents.length === 0) return facts;
  const findingsBy = (column: 'id' | 'incident_id', ids: string[]) =>
    findingsWhere(sql, clusterId, LAST_SPELL, `${column} = ANY($2)`, ids.map(hashId));
  const ids = incidents.map(({ id }) => id);
  const members = await findingsBy('incident_id', ids);
  const known = new Set(members.map(({ id }) => id));
  const causeIds = members.flatMap(({ causeId }) =>
    causeId && !known.has(causeId) ? causeId : [],
  );
  const causes = causeIds.length > 0 ? await findingsBy('id', causeIds) : [];
  const keys = [...ids, ...causes.flatMap(({ incidentId }) => incidentId ?? [])];
  const resolved = await alertsWhere('resolved_at IS NOT NULL AND key = ANY($2)', keys);
  return { ...facts, alerts: [...open, ...resolved], findings: [...members, ...causes] };
}

import type { Judgement } from '@/lib/model/finding';
import type { Sql } from '../sql';
import { hashId } from '../stored-forms';
import { putRows } from './put-rows';

export async function writeJudgement(
  sql: Sql,
  clusterId: number,
  judgement: Judgement,
): Promise<void> {
  const findings = judgement.findings.map((finding) => ({
    id: hashId(finding.id),
    since: finding.since,
    until: finding.until,
    incident_id: finding.incidentId === null ? null : hashId(finding.incidentId),
    document: JSON.stringify(finding),
  }));
  await putRows(sql, 'findings', clusterId, findings, ['id']);

  const incidents = judgement.incidents.map((incident) => ({
    id: hashId(incident.id),
    opened_at: incident.openedAt,
    closed_at: incident.closedAt,
    document: JSON.stringify(incident),
    // It has changed, so its charts are copied again.
    charts: null,
  }));
  await putRows(sql, 'incidents', clusterId, incidents, ['id']);

  const { since, until, intervalMs } = judgement.coverage;
  const document = JSON.stringify(judgement.coverage);
  await putRows(
    sql,
    'coverage',
    clusterId,
    [{ since, until, interval_ms: intervalMs, document }],
    ['since'],
  );
}

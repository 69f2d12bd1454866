import type { Coverage, Judgement } from '@/lib/model/finding';
import type { Sql } from '../sql';
import { hashId } from '../stored-forms';
import { putRows } from './put-rows';

export async function writeJudgement(
  sql: Sql,
  clusterId: number,
  judgement: Pick<Judgement, 'findings' | 'measurements' | 'incidents'> & {
    coverage: Coverage | Coverage[];
  },
): Promise<void> {
  const findings = judgement.findings.map(({ spells, ...finding }) => ({
    id: hashId(finding.id),
    since: finding.since,
    // It bears on every range up to when it was known to be over.
    until:
      finding.until === null
        ? null
        : Math.max(finding.overBy ?? 0, spells.at(-1)?.holdsUntil ?? finding.until),
    incident_id: finding.incidentId === null ? null : hashId(finding.incidentId),
    document: JSON.stringify(finding),
  }));
  await putRows(sql, 'findings', clusterId, findings, ['id']);

  const spells = judgement.findings.flatMap(({ id, spells }) =>
    spells.map((spell) => ({
      finding_id: hashId(id),
      since: spell.since,
      until: spell.holdsUntil,
      document: JSON.stringify(spell),
    })),
  );
  await putRows(sql, 'spells', clusterId, spells, ['finding_id', 'since']);

  const measurements = judgement.measurements.map(({ findingId, measurement }) => ({
    finding_id: hashId(findingId),
    at: measurement.at,
    rank: 1000 * measurement.intensity,
    document: JSON.stringify(measurement),
  }));
  await putRows(sql, 'measurements', clusterId, measurements, ['finding_id', 'at']);

  const incidents = judgement.incidents.map((incident) => ({
    id: hashId(incident.id),
    opened_at: incident.openedAt,
    closed_at: incident.closedAt,
    document: JSON.stringify(incident),
    // It has changed, so its charts are copied again.
    charts: null,
  }));
  await putRows(sql, 'incidents', clusterId, incidents, ['id']);

  const runs = [judgement.coverage].flat().map((run) => ({
    since: run.since,
    until: run.until,
    interval_ms: run.intervalMs,
    document: JSON.stringify(run),
  }));
  await putRows(sql, 'coverage', clusterId, runs, ['since']);
}

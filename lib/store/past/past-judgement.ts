import { chartPlan, LONGEST_MARGIN_MS } from '@/lib/answer/incidents/chart-plan';
import type { Neighbours, Stitched, Stretch } from '@/lib/model/backfill';
import type { Judgement } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import { incidentOf } from '../first-release';
import { coverage } from '../queries/coverage';
import { ALL_SPELLS, findingsWhere } from '../queries/findings';
import { chartsOf } from '../queries/incident';
import { KINDS } from '../series/kinds';
import { loadTierState } from '../series/segments';
import { FIVE_MINUTES, POLLS } from '../series/tiers';
import type { Sql } from '../sql';
import { hashId, type DocumentRow } from '../stored-forms';
import { writeJudgement } from '../writes/judgement';

const NEAR_FINDING = 'since <= $3 AND (until IS NULL OR until >= $2)';
const NEAR_INCIDENTS = `incidents WHERE cluster_id = $1 AND (
  opened_at <= $3 AND (closed_at IS NULL OR closed_at >= $2)
  OR id IN (SELECT incident_id FROM findings WHERE cluster_id = $1 AND ${NEAR_FINDING}))`;

/** All that bears on the range, with the whole of each incident. */
export async function neighbours(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
): Promise<Neighbours> {
  const { from, to } = range;
  const [cluster] = await sql.rows<{ at: number | null }>(
    'SELECT last_poll_at AS at FROM clusters WHERE id = $1',
    [clusterId],
  );
  const incidents = await sql.rows<DocumentRow>(`SELECT document FROM ${NEAR_INCIDENTS}`, [
    clusterId,
    from,
    to,
  ]);
  const condition = `${NEAR_FINDING} OR incident_id IN (SELECT id FROM ${NEAR_INCIDENTS})`;
  return {
    findings: await findingsWhere(sql, clusterId, ALL_SPELLS, condition, from, to),
    incidents: incidents.map(incidentOf),
    coverage: await coverage(sql, clusterId, range),
    lastPollAt: cluster?.at ?? 0,
  };
}

/** `measurements` are those that were not written with their polls. */
export async function writeStitched(
  sql: Sql,
  clusterId: number,
  stitched: Stitched,
  measurements: Judgement['measurements'],
): Promise<void> {
  const { findings, moves, goneFindings } = stitched;
  const remove = (table: string, column: string, values: number[]) =>
    sql.run(`DELETE FROM ${table} WHERE cluster_id = $1 AND ${column} = ANY($2::bigint[])`, [
      clusterId,
      values.map(Math.round),
    ]);
  const rewritten = [...findings.map(({ id }) => id), ...goneFindings];
  await remove('spells', 'finding_id', rewritten.map(hashId));
  await remove('findings', 'id', goneFindings.map(hashId));
  await remove('incidents', 'id', stitched.goneIncidents.map(hashId));
  await remove('coverage', 'since', stitched.goneCoverage);
  await writeJudgement(sql, clusterId, { ...stitched, measurements });
  for (const { fromId, toId, since, until } of moves) {
    await sql.run(
      `WITH moved AS (
         DELETE FROM measurements WHERE cluster_id = $1 AND finding_id = $2 AND at BETWEEN $4 AND $5
         RETURNING at, rank, document)
       INSERT INTO measurements (cluster_id, finding_id, at, rank, document)
       SELECT $1, $3, * FROM moved ON CONFLICT DO NOTHING`,
      [clusterId, hashId(fromId), hashId(toId), Math.round(since), Math.round(until)],
    );
  }
  await remove('measurements', 'finding_id', goneFindings.map(hashId));
}

/**
 * Copies the charts of the stretch's incidents out of polls that are past their retention, before
 * those are folded. Charts whose margin reaches back into the stretch are made again.
 */
export async function keepPastCharts(sql: Sql, clusterId: number, { from, to }: Stretch) {
  const horizon = (await loadTierState(sql, clusterId)).horizons[POLLS] ?? 0;
  if (from >= horizon) {
    await sql.run(
      'UPDATE incidents SET charts = NULL WHERE cluster_id = $1 AND opened_at BETWEEN $2 AND $3',
      [clusterId, to, to + LONGEST_MARGIN_MS],
    );
    return;
  }
  const rows = await sql.rows<DocumentRow & { id: number }>(
    `SELECT id, document FROM incidents
     WHERE cluster_id = $1 AND charts IS NULL AND opened_at >= $2 AND closed_at < $3`,
    [clusterId, from, to],
  );
  for (const row of rows) {
    const incident = incidentOf(row);
    const findings = await findingsWhere(sql, clusterId, ALL_SPELLS, 'incident_id = $2', row.id);
    const { range } = chartPlan(incident, findings);
    const isFolded = await sql.run(
      `SELECT FROM frames WHERE cluster_id = $1 AND kind = ${KINDS.broker.code}
         AND tier = ${FIVE_MINUTES} AND at >= $2 AND at < $3 LIMIT 1`,
      [
        clusterId,
        Math.max(from, incident.openedAt - LONGEST_MARGIN_MS),
        Math.min(range.to, to, horizon),
      ].map(Math.round),
    );
    if (isFolded) continue;
    const charts = await chartsOf(sql, clusterId, incident, findings, true);
    await sql.run('UPDATE incidents SET charts = $3 WHERE cluster_id = $1 AND id = $2', [
      clusterId,
      row.id,
      JSON.stringify(charts),
    ]);
  }
}

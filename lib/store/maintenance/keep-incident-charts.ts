import { LONGEST_MARGIN_MS } from '@/lib/analysis/incidents/chart-plan';
import type { Incident } from '@/lib/model/finding';
import { incident } from '../queries/incident';
import type { Sql } from '../sql';

/** Copies the charts of closed incidents out of the samples, once the margin after them is in. */
export async function keepIncidentCharts(sql: Sql, now: number): Promise<void> {
  const due = await sql.rows<{ clusterId: number; id: number; document: string }>(
    `SELECT cluster_id AS "clusterId", id, document FROM incidents
     WHERE charts IS NULL AND closed_at <= $1`,
    [now - LONGEST_MARGIN_MS],
  );
  for (const { clusterId, id, document } of due) {
    const record = await incident(sql, clusterId, (JSON.parse(document) as Incident).id);
    if (!record) continue;
    await sql.run(
      'UPDATE incidents SET charts = $4 WHERE cluster_id = $1 AND id = $2 AND document = $3',
      [clusterId, id, document, JSON.stringify(record.charts)],
    );
  }
}

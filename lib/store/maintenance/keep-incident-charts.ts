import { LONGEST_MARGIN_MS } from '@/lib/answer/incidents/chart-plan';
import type { Incident } from '@/lib/model/finding';
import { incident } from '../queries/incident';
import { FIVE_MINUTES, POLLS } from '../series/tiers';
import type { Sql } from '../sql';
import type { Hold } from './expire-frames';
import type { Task } from './fail-alone';

/** Tasks that copy closed incidents' charts out of the samples, once the margin after them is in. */
export async function incidentChartsDue(sql: Sql, now: number): Promise<(Task & Hold)[]> {
  const due = await sql.rows<{ clusterId: number; id: number; openedAt: number; document: string }>(
    `SELECT cluster_id AS "clusterId", id, opened_at AS "openedAt", document FROM incidents
     WHERE charts IS NULL AND closed_at <= $1 AND NOT EXISTS (
       -- Backfilled polls that are past their retention show only once they are folded.
       SELECT FROM pending_folds fold JOIN tier_horizons horizon USING (cluster_id)
       WHERE cluster_id = incidents.cluster_id AND horizon.tier = ${POLLS} AND fold.tier = ${FIVE_MINUTES}
         AND at < expired_before AND at BETWEEN opened_at - $2 AND closed_at + $2)`,
    [now - LONGEST_MARGIN_MS, LONGEST_MARGIN_MS],
  );
  return due.map(({ clusterId, id, openedAt, document }) => ({
    clusterId,
    key: String(id),
    from: openedAt - LONGEST_MARGIN_MS,
    async run() {
      const record = await incident(sql, clusterId, (JSON.parse(document) as Incident).id);
      if (!record) return;
      await sql.run(
        'UPDATE incidents SET charts = $4 WHERE cluster_id = $1 AND id = $2 AND document = $3',
        [clusterId, id, document, JSON.stringify(record.charts)],
      );
    },
  }));
}

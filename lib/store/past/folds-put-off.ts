import type { BackfillState } from '@/lib/model/backfill';
import { MINUTE_MS } from '@/lib/model/time-range';
import { POLLS } from '../series/tiers';
import type { Sql } from '../sql';

/** An unfolded period keeps its cluster's samples from expiring, so a stalled backfill is not waited for. */
const STALLED_MS = 30 * MINUTE_MS;

/**
 * Folding takes away polls that are past their retention. Those of a stretch that is being
 * backfilled stay until its incidents have had their charts copied out of them.
 */
export async function foldsPutOff(sql: Sql, now: number) {
  const rows = await sql.rows<{ clusterId: number; document: string; horizon: number }>(
    `SELECT cluster_id AS "clusterId", document, expired_before AS horizon
     FROM cluster_documents JOIN tier_horizons USING (cluster_id)
     WHERE name = 'backfill' AND tier = ${POLLS}`,
  );
  const stretches = rows.flatMap(({ clusterId, document, horizon }) => {
    const { begun, workedAt } = JSON.parse(document) as BackfillState;
    if (Math.abs(now - workedAt) > STALLED_MS) return [];
    return begun.map(({ from, to }) => ({ clusterId, from, to: Math.min(to, horizon) }));
  });
  return ({ clusterId, at }: { clusterId: number; at: number }): boolean =>
    stretches.some((one) => one.clusterId === clusterId && one.from <= at && at < one.to);
}

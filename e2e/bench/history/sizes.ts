import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { KINDS } from '@/lib/store/series/kinds';
import { ALL_TIERS, POLLS, TIERS, type Tier } from '@/lib/store/series/tiers';
import type { Sql } from '@/lib/store/sql';
import { CLUSTER_TABLES } from '@/lib/store/tables';
import { CLIENTS_PER_BROKER } from '../fleet/shape';
import { atMost, figureOf, noted, type Row } from '../support/rows';
import { stepOf } from './copy-frames';
import { HISTORY_MS } from './template';

async function measureTier(sql: Sql, tier: Tier) {
  const [row] = await sql.rows<{ bytes: number; spanMs: number; clientShare: number }>(
    `SELECT (SELECT sum(pg_total_relation_size(inhrelid))::bigint FROM pg_inherits
             WHERE starts_with(inhrelid::regclass::text, 'frames_' || $2)) AS bytes,
       (SELECT max(at) - min(at) FROM frames WHERE cluster_id = (SELECT id FROM clusters) AND kind = $3 AND tier = $1) AS "spanMs",
       sum(size) FILTER (WHERE kind = $3) / sum(size) AS "clientShare"
     FROM (SELECT kind, pg_column_size(template.*)::float8 / CASE WHEN tier = 0 AND source = 0 THEN 6 ELSE 1 END AS size
           FROM template WHERE tier = $1) frames`,
    [tier, TIERS[tier].name, KINDS.client.code],
  );
  if (!row) throw new Error(`Tier ${tier} is empty.`);
  const bytesPerStep = row.bytes / (row.spanMs / stepOf(tier) + 1);
  // Space comes back a table partition at a time, so a tier is at its fullest just before that.
  const fullestMs = DEFAULT_RETENTION[TIERS[tier].retention] + TIERS[tier].partitionMs;
  return {
    clientBytes: bytesPerStep * row.clientShare,
    fullestGb: (bytesPerStep * fullestMs) / stepOf(tier) / 1e9,
  };
}

export async function sizeRows(sql: Sql, brokers: number): Promise<Row[]> {
  const rows: Row[] = [];
  let [totalGb, worstFolded] = [0, 0];
  for (const tier of ALL_TIERS) {
    const { clientBytes, fullestGb } = await measureTier(sql, tier);
    const perPair = clientBytes / (brokers * 2 * CLIENTS_PER_BROKER);
    totalGb += fullestGb;
    if (tier !== POLLS) worstFolded = Math.max(worstFolded, perPair);
    rows.push({
      what: `Tier ${TIERS[tier].name}: per pair, at its fullest`,
      figure: `${figureOf(perPair, 'B')}, ${figureOf(fullestGb, 'GB')}`,
    });
  }
  const [others] = await sql.rows<{ bytes: number }>(
    'SELECT sum(pg_total_relation_size(name::regclass))::bigint AS bytes FROM unnest($1::text[]) name',
    [CLUSTER_TABLES],
  );
  const othersGb = (((others?.bytes ?? NaN) / 1e9) * DEFAULT_RETENTION.hourlyMs) / HISTORY_MS;
  return [
    ...rows,
    noted('All other tables, as if they grew for 13 months', othersGb, 'GB'),
    atMost('A folded pair, indexes included, in the worst tier', worstFolded, 6, 'B'),
    atMost('The fleet at default retention', totalGb + othersGb, 12, 'GB'),
  ];
}

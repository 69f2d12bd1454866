import type { Sql, SqlPool } from '../sql';
import { partitionEnd, TIERS, type Tier } from './tiers';

const PARTITION_LOCK = 72707370;

export interface TablePartition {
  name: string;
  tier: Tier;
  from: number;
  before: number;
}

export function partitionOf(tier: Tier, at: number): TablePartition {
  const before = partitionEnd(tier, at);
  const from = before - TIERS[tier].partitionMs;
  const hour = new Date(from).toISOString().slice(0, 13).replace(/\D/g, '');
  return { name: `frames_${TIERS[tier].name}_${hour}`, tier, from, before };
}

/** Oldest first. */
export async function listPartitions(sql: Sql, tier: Tier): Promise<TablePartition[]> {
  const rows = await sql.rows<{ hour: string }>(
    `SELECT right(relname, 10) AS hour FROM pg_inherits JOIN pg_class ON oid = inhrelid
     WHERE inhparent = 'frames'::regclass AND starts_with(relname, $1) ORDER BY hour`,
    [`frames_${TIERS[tier].name}_`],
  );
  return rows.map(({ hour }) =>
    partitionOf(tier, Date.parse(hour.replace(/(....)(..)(..)(..)/, '$1-$2-$3T$4:00Z'))),
  );
}

export const lockPartitions = (sql: Sql): Promise<number> =>
  sql.run('SELECT pg_advisory_xact_lock($1)', [PARTITION_LOCK]);

export async function ensurePartition(pool: SqlPool, tier: Tier, at: number): Promise<void> {
  const { name, from, before } = partitionOf(tier, at);
  const exists = async (sql: Sql) =>
    (await sql.run(
      `SELECT FROM pg_inherits JOIN pg_class ON oid = inhrelid
       WHERE inhparent = 'frames'::regclass AND relname = $1`,
      [name],
    )) > 0;
  if (await exists(pool)) return;
  await pool.transaction(async (sql) => {
    await lockPartitions(sql);
    if (await exists(sql)) return;
    // Attaching, unlike CREATE TABLE … PARTITION OF, does not wait for readers.
    await sql.run(`CREATE TABLE ${name} (LIKE frames INCLUDING STORAGE)`);
    await sql.run(
      `ALTER TABLE frames ATTACH PARTITION ${name}
       FOR VALUES FROM (${tier}, ${from}) TO (${tier}, ${before})`,
    );
  });
}

import { LeaseLostError } from '@/lib/model/lease';
import type { Sql } from '../sql';

/**
 * A condition on a row of `clusters`: its lease is still at the epoch in this parameter, or that
 * is null. The lock keeps the lease from moving until the transaction ends.
 */
export const holdsLease = (epoch: string): string =>
  `(${epoch}::int IS NULL OR EXISTS (
     SELECT FROM leases WHERE cluster = clusters.name AND epoch = ${epoch} FOR SHARE))`;

export async function requireLease(sql: Sql, clusterId: number, epoch: number | null) {
  if (epoch === null) return;
  const text = `SELECT FROM clusters WHERE id = $1 AND NOT ${holdsLease('$2')}`;
  if (await sql.run(text, [clusterId, epoch])) throw new LeaseLostError();
}

import type { PollBatch } from '@/lib/model/poll-batch';
import type { Database } from '../database';
import { ensurePartition } from '../series/table-partitions';
import { POLLS } from '../series/tiers';
import { createPeriodPacker, writePeriod } from './past-samples';

/** Stores the samples of past polls, which are in order, many to a transaction. */
export async function importPolls(
  { connection: { writes: pool } }: Database,
  clusterId: number,
  polls: PollBatch[],
): Promise<void> {
  const packer = createPeriodPacker();
  for (const period of [...polls.map((poll) => packer.add(poll, [])), packer.take()]) {
    if (!period) continue;
    await ensurePartition(pool, POLLS, period.from);
    await pool.transaction((sql) => writePeriod(sql, clusterId, period, false));
  }
}

import type { PollBatch } from '@/lib/model/poll-batch';
import { isDiskFull } from '@/lib/store/sql-state';
import type { Writer } from '@/lib/store/writer';

export const DISK_IS_FULL =
  'The database’s disk is full. Free some space: what has been polled meanwhile is then written.';

/**
 * A cluster's writes, under its lease. A full disk often still has room to change one row, so it
 * is noted as the reason for a halt, which every page shows.
 */
export function createPollWrites(
  writer: Writer,
  { id, epoch, halted }: { id: number; epoch: number | null; halted: string | null },
) {
  async function setHalted(why: string | null): Promise<void> {
    if (why !== halted) await writer.setHalted(id, why, epoch);
    halted = why;
  }

  return {
    setHalted,
    async writePoll(batch: PollBatch): Promise<void> {
      try {
        await writer.writePoll(id, batch, epoch);
      } catch (error) {
        if (isDiskFull(error)) await setHalted(DISK_IS_FULL).catch(() => undefined);
        throw error;
      }
      await setHalted(null);
    },
  };
}

import { statfs } from 'node:fs/promises';
import { formatBytes } from '@/lib/model/units';
import { DISK_FULL, sqlError } from '../sql-state';

/** More than one file of the write-ahead log, without which the database cannot go on or reopen. */
const RESERVE_BYTES = 20 * 2 ** 20;

export async function requireSpace(dataDir: string): Promise<void> {
  const { bavail, bsize, files, ffree } = await statfs(dataDir);
  if (bavail * bsize >= RESERVE_BYTES && (files === 0 || ffree > 0)) return;
  throw sqlError(
    DISK_FULL,
    `The disk that holds ${dataDir} is full: the embedded database needs ${formatBytes(RESERVE_BYTES)} free.`,
  );
}

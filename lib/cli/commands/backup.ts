import type { BackupRequest } from '@/lib/config/backup-commands';
import { formatBytes, formatCount } from '@/lib/model/units';
import { backUp } from '@/lib/store/backup/backup';
import { describeLocation } from '@/lib/store/connect';
import { locationOf } from '../databases';
import { MIGRATIONS_DIR } from '../package-paths';
import { STOP_SIGNALS } from '../service';
import { print } from '../terminal';

export async function backup({ config, file, force }: BackupRequest): Promise<number> {
  const location = locationOf(config);
  // So that the unfinished file is removed.
  const stopping = new AbortController();
  for (const signal of STOP_SIGNALS) process.once(signal, () => stopping.abort());
  const { rows, bytes } = await backUp(
    { location, file, migrationsDir: MIGRATIONS_DIR },
    { overwrite: force, signal: stopping.signal },
  );
  print(
    `Backed up ${formatCount(rows, 'row')} from ${describeLocation(location)} to ${file} (${formatBytes(bytes)}).`,
  );
  return 0;
}

import type { BackupRequest } from '@/lib/config/backup-commands';
import { formatCount } from '@/lib/model/units';
import { restore as restoreBackup } from '@/lib/store/backup/backup';
import { describeLocation } from '@/lib/store/connect';
import { locationOf } from '../databases';
import { MIGRATIONS_DIR } from '../package-paths';
import { print } from '../terminal';

export async function restore({ config, file }: BackupRequest): Promise<number> {
  const location = locationOf(config);
  const { rows, madeAt } = await restoreBackup({ location, file, migrationsDir: MIGRATIONS_DIR });
  print(
    `Restored ${formatCount(rows, 'row')} from the backup of ${madeAt} into ${describeLocation(location)}.`,
  );
  return 0;
}

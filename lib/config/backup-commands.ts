import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Command, Option } from 'commander';
import { InputError } from '@/lib/model/input-error';
import type { Environment } from './file/interpolate';
import type { FlagKey, FlagValues } from './flags';
import { type Config, loadConfig } from './load-config';

export interface BackupRequest {
  command: 'backup' | 'restore';
  config: Config;
  file: string;
  force: boolean;
}

const HELP = {
  backup: 'Write the database to a file. It uses DATABASE_URL if set, else the data directory',
  restore: 'Fill an empty database of either kind from a backup',
};

function pathOf(file: string): string {
  if (file !== '-' && file.trim() !== '') return resolve(file.replace(/^~(?=\/)/, homedir()));
  throw new InputError('usage', 'Name the backup’s file. Standard input and output are not used.');
}

export function addBackupCommands(
  program: Command,
  env: Environment,
  optionsOf: (shown: FlagKey[]) => Option[],
  invoke: (request: BackupRequest) => void,
): void {
  for (const command of ['backup', 'restore'] as const) {
    const subcommand = program
      .command(command)
      .description(HELP[command])
      .argument('<file>', 'The backup, such as brakelight.backup.gz');
    for (const option of optionsOf(['config', 'dataDir'])) subcommand.addOption(option);
    if (command === 'backup') subcommand.option('--force', 'Replace the file if it exists');
    subcommand.action(
      (file: string, { force = false, ...flags }: FlagValues & { force?: boolean }) => {
        const config = loadConfig(flags, env, ['clusters', 'auth', 'alerts']);
        invoke({ command, config, file: pathOf(file), force });
      },
    );
  }
}

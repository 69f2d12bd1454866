import { type Command, Help } from 'commander';
import { partition } from 'es-toolkit';
import { allCommands } from '@/lib/config/command-line';
import { FLAGS } from '@/lib/config/flags';
import { code, table } from './markdown';

const help = new Help();
const isShared = (description: string) =>
  Object.values(FLAGS).some(({ env }) => description.endsWith(`(${env})`));

function section(command: Command): string[] {
  const options = command.options.filter(({ hidden }) => !hidden);
  const [shared, own] = partition(options, ({ description }) => isShared(description));
  const rows = own.map((option) => [code(option.flags), help.optionDescription(option)]);
  return [
    `### ${code(help.commandUsage(command).replace(' [options]', ''))}`,
    ...(rows.length > 0 ? [table(['Flag', 'Meaning'], rows)] : []),
    `Shared flags: ${shared.map(({ long }) => code(long)).join(', ') || 'none'}.`,
  ];
}

export const commandFlags = (): string =>
  allCommands()
    .filter(({ commands }) => commands.length === 0)
    .flatMap(section)
    .join('\n\n');

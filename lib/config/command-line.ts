import { Command, CommanderError, Option } from 'commander';
import { noop } from 'es-toolkit';
import { InputError } from '@/lib/model/input-error';
import packageJson from '@/package.json';
import { addBackupCommands, type BackupRequest } from './backup-commands';
import type { Environment } from './file/interpolate';
import { CLUSTER_FLAGS, type FlagKey, FLAGS, type FlagValues } from './flags';
import { type Config, loadConfig, type SecretSection } from './load-config';
import { quotaPlanCommand, type QuotaPlanRequest } from './quota-plan-request';
import { addRestartCommand, type RestartRequest } from './restart-request';
import { addRetirementCommands, type RetirementRequest } from './retirement-commands';
import { reviewCommand, type ReviewRequest } from './review-request';
import { triageCommand, type TriageInvocation } from './triage-request';

/** All take the same flags, so that one set can be passed to each. Help shows those that count. */
const COMMANDS = {
  serve: {
    help: 'Run the web server and the collector. With no cluster, show the recorded demo',
    flags: [...CLUSTER_FLAGS, 'config', 'host', 'port', 'publicUrl', 'dataDir', 'logFormat'],
    unread: [],
  },
  web: {
    help: 'Run only the web server, on DATABASE_URL',
    flags: ['config', 'host', 'port', 'publicUrl', 'logFormat'],
    unread: ['clusters'],
  },
  collect: {
    help: 'Run only the collector, on DATABASE_URL',
    flags: [...CLUSTER_FLAGS, 'config', 'publicUrl', 'logFormat'],
    unread: ['auth'],
  },
  doctor: {
    help: 'Check each source once, and say what is missing and how to add it',
    flags: [...CLUSTER_FLAGS, 'config'],
    unread: ['auth', 'alerts'],
  },
} satisfies Record<string, { help: string; flags: FlagKey[]; unread: SecretSection[] }>;

export type Invocation =
  | { command: keyof typeof COMMANDS; config: Config }
  | TriageInvocation
  | { command: 'alerts test'; config: Config; route: string | undefined }
  | { command: 'review'; request: ReviewRequest }
  | QuotaPlanRequest
  | BackupRequest
  | RetirementRequest
  | RestartRequest
  | { command: 'help'; text: string };

function optionsOf(shown: string[]): Option[] {
  return Object.entries(FLAGS).flatMap(([key, { flag, env, help }]) => {
    if (!flag) return [];
    const option = new Option(flag, `${help} (${env})`).hideHelp(!shown.includes(key));
    if (key !== 'metrics' && key !== 'bootstrap') return option;
    return option.argParser((value, earlier?: string) => (earlier ? `${earlier},${value}` : value));
  });
}

function defineProgram(env: Environment, invoke: (invocation: Invocation) => void): Command {
  const program = new Command('brakelight')
    .description(packageJson.description)
    .version(packageJson.version);
  for (const command of Object.keys(COMMANDS) as (keyof typeof COMMANDS)[]) {
    const { help, flags, unread } = COMMANDS[command];
    const subcommand = program.command(command).description(help);
    for (const option of optionsOf(flags)) subcommand.addOption(option);
    subcommand.action((values: FlagValues) =>
      invoke({ command, config: loadConfig(values, env, unread, { waitsForFiles: true }) }),
    );
  }
  program.addCommand(triageCommand(env, optionsOf, invoke));
  program.addCommand(reviewCommand(env, (request) => invoke({ command: 'review', request })));
  program.addCommand(quotaPlanCommand(env, invoke));
  const alertsTest = program
    .command('alerts')
    .description('Try the alert routes')
    .command('test')
    .description('Send a trial alert and its resolution through each route, or the one named')
    .argument('[route]', "A route's name or type");
  for (const option of optionsOf(['config', 'publicUrl'])) alertsTest.addOption(option);
  alertsTest.action((route: string | undefined, values: FlagValues) =>
    invoke({
      command: 'alerts test',
      config: loadConfig(values, env, ['clusters', 'auth']),
      route,
    }),
  );
  addRestartCommand(program, env, optionsOf, invoke);
  addBackupCommands(program, env, optionsOf, invoke);
  addRetirementCommands(program, env, optionsOf, invoke);
  return program;
}

const withSubcommands = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(withSubcommands),
];

/** Every command and subcommand, for the manual. */
export const allCommands = (): Command[] => withSubcommands(defineProgram({}, noop));

export function readCommandLine(
  args = process.argv.slice(2),
  env: Environment = process.env,
): Invocation {
  let invocation: Invocation | undefined;
  let text = '';
  const program = defineProgram(env, (chosen) => (invocation = chosen));
  const write = (more: string) => (text += more);
  for (const command of withSubcommands(program)) {
    command.exitOverride().configureOutput({ writeOut: write, writeErr: write });
  }
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.code === 'commander.help' && error.exitCode !== 0) {
      throw new InputError('usage', `Name a command.\n\n${text.trim()}`);
    }
    if (error.exitCode !== 0) {
      const problem = error.message.replace(/^error: /, '').replace('\n', ' ');
      throw new InputError('usage', `${problem.replace(/\.$/, '')}. See brakelight --help.`);
    }
  }
  return invocation ?? { command: 'help', text: text.trimEnd() };
}

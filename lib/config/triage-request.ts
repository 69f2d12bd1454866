import type { Command, Option } from 'commander';
import { pickBy } from 'es-toolkit';
import { InputError } from '@/lib/model/input-error';
import type { TriageQuestion } from '@/lib/model/triage';
import type { Environment } from './file/interpolate';
import { CLUSTER_FLAGS, type FlagKey, type FlagValues, given } from './flags';
import { type Config, loadConfig } from './load-config';
import {
  askingCommand,
  type RunningServer,
  runningServer,
  type ServerFlags,
} from './running-server';

type TriageFlags = ServerFlags &
  FlagValues &
  Partial<Record<'client' | 'user' | 'topic' | 'group' | 'team' | 'from' | 'to', string>> & {
    json?: boolean;
    exitCode?: boolean;
  };

export interface TriageOutput {
  json: boolean;
  /** Whether a verdict other than `healthy` is a failure. */
  exitCode: boolean;
}

export interface TriageRequest extends RunningServer, TriageOutput {
  query: URLSearchParams;
}

export interface PrometheusTriageRequest extends TriageOutput {
  command: 'triage --prometheus';
  config: Config;
  question: TriageQuestion;
  times: { from?: string; to?: string };
}

export type TriageInvocation =
  { command: 'triage'; request: TriageRequest } | PrometheusTriageRequest;

const UNUSED: FlagKey[] = ['name', 'backfill', 'metrics', 'interval'];
const SOURCE_FLAGS: FlagKey[] = [...CLUSTER_FLAGS.filter((key) => !UNUSED.includes(key)), 'config'];

function refuse(problem: string): never {
  throw new InputError('usage', problem);
}

function invocationOf(flags: TriageFlags, env: Environment): TriageInvocation {
  const { url, name, json = false, exitCode = false, team, from, to } = flags;
  const { client, user, topic, group } = flags;
  const source = SOURCE_FLAGS.flatMap((key) => given(key, flags, {})?.origin ?? []);
  if (url !== undefined && source.length > 0)
    refuse(
      `--url asks a running server, which has its own sources. Leave out --url or ${source[0]}.`,
    );
  const readsItself =
    url === undefined && (given('prometheus', flags, env) ?? given('config', flags, {}));
  if (!readsItself) {
    const stray = source[0] ?? given('metrics', flags, {})?.origin;
    if (stray)
      refuse(
        `triage takes ${stray} only with --prometheus. Without that, it asks a running server.`,
      );
    const asked = Object.entries({ client, user, topic, group, team, from, to });
    const query = new URLSearchParams(
      asked.flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
    );
    const request = { ...runningServer({ url, name }, env), query, json, exitCode };
    return { command: 'triage', request };
  }
  if (team !== undefined)
    refuse(
      '--team needs a running server: name it with --url. Prometheus alone answers for --client, --user or --topic.',
    );
  return {
    command: 'triage --prometheus',
    config: loadConfig(flags, env, ['auth', 'alerts']),
    question: pickBy({ client, user, topic, group }, Boolean),
    times: { from, to },
    json,
    exitCode,
  };
}

export function triageCommand(
  env: Environment,
  optionsOf: (shown: FlagKey[]) => Option[],
  invoke: (invocation: TriageInvocation) => void,
): Command {
  const command = askingCommand('triage', 'verdict')
    .description(
      "Print a running server's verdict, sending BRAKELIGHT_TOKEN if set. With --prometheus or --config, read Prometheus instead, and store nothing",
    )
    .option('--client <id>', 'Narrow the verdict to a client id')
    .option('--user <user>', 'Narrow it to a user')
    .option('--topic <topic>', 'Narrow it to a topic')
    .option('--group <group>', 'Narrow it to a consumer group')
    .option('--team <team>', 'Narrow it to all that a team owns')
    .option(
      '--from <time>',
      'now-1h, 3am, "29 Dec 14:10" (UTC), ISO 8601 or epoch milliseconds; now-15m if not given',
    )
    .option('--to <time>', 'The end of the range; now if not given')
    .option('--json', "Print the API's reply, one line per cluster")
    .option('--exit-code', 'Exit 1 unless every verdict is healthy');
  for (const option of optionsOf(SOURCE_FLAGS))
    if (option.name() !== 'name') command.addOption(option);
  return command.action((flags: TriageFlags) => invoke(invocationOf(flags, env)));
}

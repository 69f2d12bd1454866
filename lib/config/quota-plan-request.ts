import { type Command, Option } from 'commander';
import { QUOTA_TOOLS } from '@/lib/model/quota';
import type { Environment } from './file/interpolate';
import { askingCommand, type RunningServer, runningServer } from './running-server';

type PlanFlags = Partial<Record<'url' | 'name' | 'format' | 'from' | 'to' | 'headroom', string>>;

export interface QuotaPlanRequest extends RunningServer {
  command: 'quota-plan';
  query: URLSearchParams;
}

export const quotaPlanCommand = (
  env: Environment,
  invoke: (request: QuotaPlanRequest) => void,
): Command =>
  askingCommand('quota-plan', 'quota plan', 'The cluster, if the server has several')
    .addOption(
      new Option(
        '--format <format>',
        "What to print; the cluster's quotaTool if not given",
      ).choices([...QUOTA_TOOLS, 'json']),
    )
    .option(
      '--from <time>',
      'Plan from the peaks since then: now-30d, epoch milliseconds or ISO 8601; a week if not given',
    )
    .option('--to <time>', 'The end of that time; now if not given')
    .option('--headroom <percent>', 'What to add to each peak; 50 if not given')
    .action(({ url, name, ...asked }: PlanFlags) =>
      invoke({
        command: 'quota-plan',
        ...runningServer({ url, name }, env),
        query: new URLSearchParams({ format: 'code', ...asked }),
      }),
    );

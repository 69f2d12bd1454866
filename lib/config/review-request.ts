import { Command, Option } from 'commander';
import { IANAZone } from 'luxon';
import type { Environment } from './file/interpolate';
import { triageRequest, type TriageRequest } from './triage-request';

const FORMATS = ['markdown', 'csv', 'json'] as const;

type ReviewFlags = Partial<Record<'url' | 'name' | 'to' | 'zone' | 'growth', string>> & {
  format: (typeof FORMATS)[number];
};

export interface ReviewRequest extends Omit<TriageRequest, 'json'> {
  format: ReviewFlags['format'];
}

function reviewRequest({ url, name, ...asked }: ReviewFlags, env: Environment): ReviewRequest {
  const { server, token, name: cluster } = triageRequest({ url, name }, env);
  const local = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  // An empty or mistyped TZ names no zone. The review says which one it is in.
  const zone = IANAZone.isValidZone(local) ? local : 'UTC';
  const query = new URLSearchParams({ zone, ...asked });
  return { server, token, name: cluster, query, format: asked.format };
}

export const reviewCommand = (
  env: Environment,
  invoke: (request: ReviewRequest) => void,
): Command =>
  new Command('review')
    .description("Print a running server's weekly capacity review. Sends BRAKELIGHT_TOKEN if set")
    .option('--url <url>', 'The server; http://127.0.0.1:3000 if not given')
    .option('--name <name>', 'One cluster; all if not given')
    .option(
      '--to <time>',
      'The end of the week: now-7d, epoch milliseconds or ISO 8601; now if not given',
    )
    .option('--zone <zone>', "A time zone such as Europe/Berlin; this machine's if not given")
    .option('--growth <percent>', 'Also say how many brokers this growth in traffic needs')
    .addOption(
      new Option('--format <format>', 'What to print').choices(FORMATS).default('markdown'),
    )
    .action((flags: ReviewFlags) => invoke(reviewRequest(flags, env)));

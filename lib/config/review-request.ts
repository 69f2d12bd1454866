import { type Command, Option } from 'commander';
import { IANAZone } from 'luxon';
import type { Environment } from './file/interpolate';
import {
  askingCommand,
  type RunningServer,
  runningServer,
  type ServerFlags,
} from './running-server';

const FORMATS = ['markdown', 'csv', 'json'] as const;

type ReviewFlags = ServerFlags &
  Partial<Record<'to' | 'zone' | 'growth', string>> & {
    format: (typeof FORMATS)[number];
  };

export interface ReviewRequest extends RunningServer {
  query: URLSearchParams;
  format: ReviewFlags['format'];
}

function reviewRequest({ url, name, ...asked }: ReviewFlags, env: Environment): ReviewRequest {
  const local = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  // An empty or mistyped TZ names no zone. The review says which one it is in.
  const zone = IANAZone.isValidZone(local) ? local : 'UTC';
  const query = new URLSearchParams({ zone, ...asked });
  return { ...runningServer({ url, name }, env), query, format: asked.format };
}

export const reviewCommand = (
  env: Environment,
  invoke: (request: ReviewRequest) => void,
): Command =>
  askingCommand('review', 'weekly capacity review')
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

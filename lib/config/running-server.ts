import { Command } from 'commander';
import { InputError } from '@/lib/model/input-error';
import type { Environment } from './file/interpolate';
import { given } from './flags';
import { httpOrigin, isEveryAddress, parseHost, parseWebAddress } from './forms/addresses';
import { Refusal, textForm } from './forms/form';
import { countForm } from './forms/quantities';
import { parseGiven } from './overrides';

export type ServerFlags = Partial<Record<'url' | 'name', string>>;

export interface RunningServer {
  server: URL;
  token: string | undefined;
  /** Every cluster if not set. */
  name: string | undefined;
}

const urlForm = textForm((value) => {
  const url = parseWebAddress(value);
  if (url.username || url.password) throw new Refusal('Put the token in BRAKELIGHT_TOKEN instead.');
  return url;
});

/** Where `serve` would listen in this environment. */
function localUrl(env: Environment): string {
  const [host, port] = [given('host', {}, env), given('port', {}, env)];
  const address = host && parseGiven(textForm(parseHost), host);
  return httpOrigin(
    address && !isEveryAddress(address) ? address : '127.0.0.1',
    port ? parseGiven(countForm(1, 65_535), port) : 3000,
  );
}

export function runningServer({ url, name }: ServerFlags, env: Environment): RunningServer {
  const token = env.BRAKELIGHT_TOKEN?.trim() || undefined;
  if (token && /[^ -~]/.test(token)) {
    throw new InputError('usage', 'BRAKELIGHT_TOKEN: A token is one line of ASCII.');
  }
  return {
    server: parseGiven(urlForm, { value: url ?? localUrl(env), origin: '--url' }),
    token,
    name: given('name', { name }, env)?.value,
  };
}

/** A command that prints one of a running server's answers. */
export const askingCommand = (
  name: string,
  answer: string,
  nameHelp = 'One cluster; all if not given',
): Command =>
  new Command(name)
    .description(`Print a running server's ${answer}. Sends BRAKELIGHT_TOKEN if set`)
    .option('--url <url>', 'The server; http://127.0.0.1:3000 if not given')
    .option('--name <name>', nameHelp);

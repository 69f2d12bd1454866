import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';

const DEBIAN_DIR = '/usr/lib/postgresql';

/** The folder that holds `initdb` and `postgres`. */
export function findPostgresBin(): string | undefined {
  const versions = existsSync(DEBIAN_DIR) ? readdirSync(DEBIAN_DIR) : [];
  return [
    ...versions
      .sort((a, b) => Number(b) - Number(a))
      .map((version) => join(DEBIAN_DIR, version, 'bin')),
    ...(process.env.PATH ?? '').split(delimiter),
  ].find((dir) => ['initdb', 'postgres'].every((program) => existsSync(join(dir, program))));
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export interface PostgresServer {
  url: string;
  stop(): Promise<void>;
}

/** A throw-away server on a Unix socket in a folder of its own. */
export async function startPostgres(): Promise<PostgresServer> {
  const bin = findPostgresBin();
  if (!bin) throw new Error('PostgreSQL is not installed.');
  const dir = mkdtempSync(join(tmpdir(), 'brakelight-pg-'));
  const user = unprivilegedUser();
  if (user) chownSync(dir, user.uid, user.gid);
  const options = { ...user, cwd: dir };
  const initArguments = [
    '-U',
    'brakelight',
    '-A',
    'trust',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ];
  execFileSync(join(bin, 'initdb'), ['-D', 'data', ...initArguments], options);

  const server = spawn(
    join(bin, 'postgres'),
    ['-D', 'data', '-k', dir, '-p', '5432', '-h', '', '-F'],
    {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  const exited = once(server, 'exit');
  await new Promise<void>((resolve, reject) => {
    let lastLine = '';
    createInterface(server.stderr)
      .on('line', (line) => (line.includes('ready to accept') ? resolve() : (lastLine = line)))
      .on('close', () => reject(new Error(`PostgreSQL did not start: ${lastLine}`)));
  });
  return {
    url: `postgres://brakelight@localhost:5432/postgres?host=${encodeURIComponent(dir)}`,
    async stop() {
      server.kill('SIGINT');
      await exited;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

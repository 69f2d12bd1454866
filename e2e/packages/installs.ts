import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ROOT } from '@/e2e/process/support/brakelight';
import packageJson from '@/package.json';

export const WAYS = [
  'tarball',
  'tarball, global',
  'git URL',
  'git URL, global',
  "the image's build steps",
] as const;

/** As in a user's shell: `npm run` adds this checkout's own programs and paths. */
function userEnvironment(): NodeJS.ProcessEnv {
  const added = /^(npm_(package|lifecycle)_.*|npm_config_local_prefix|NODE_ENV|INIT_CWD)$/;
  const kept = Object.entries(process.env).filter(([name]) => !added.test(name));
  const env = Object.fromEntries(kept) as NodeJS.ProcessEnv;
  const dirs = (env.PATH ?? '').split(':').filter((dir) => !dir.endsWith('node_modules/.bin'));
  return { ...env, PATH: dirs.join(':') };
}

async function run(cwd: string, program: string, ...args: string[]): Promise<void> {
  mkdirSync(cwd, { recursive: true });
  await promisify(execFile)(program, args, { cwd, env: userEnvironment(), maxBuffer: 2 ** 26 });
}

/** A repository of the working tree as it is now, without what git ignores. */
async function makeCheckout(dir: string): Promise<void> {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  await run(dir, 'git', 'init');
  await run(dir, 'git', `--work-tree=${ROOT}`, 'add', '--all');
  await run(dir, 'git', ...author, 'commit', '--no-gpg-sign', '--no-verify', '--message=Test');
  await run(dir, 'git', 'reset', '--hard');
}

async function installLocally(project: string, ...args: string[]): Promise<string> {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  await run(project, 'npm', 'install', ...args);
  return join(project, 'node_modules', '.bin', 'brakelight');
}

async function installGlobally(prefix: string, source: string): Promise<string> {
  await run(prefix, 'npm', 'install', '--global', '--prefix', prefix, source);
  return join(prefix, 'bin', 'brakelight');
}

/** Runs the first stage's RUN lines, `npm pack` among them, on what .dockerignore lets in. */
async function followDockerfile(checkout: string, context: string): Promise<void> {
  const read = (file: string) => readFileSync(join(checkout, file), 'utf8');
  for (const [, path = ''] of read('.dockerignore').matchAll(/^!(.*)$/gm)) {
    cpSync(join(checkout, path), join(context, path), { recursive: true });
  }
  const [, buildStage = ''] = read('docker/Dockerfile').split(/^FROM /m);
  for (const [, line = ''] of buildStage.matchAll(/^RUN (.*)$/gm)) {
    await run(context, 'sh', '-c', line);
  }
}

/** Installs under `dir`, removes every source, and gives the path of each installed command. */
export async function installEveryWay(dir: string): Promise<Record<(typeof WAYS)[number], string>> {
  const [checkout, context] = [join(dir, 'checkout'), join(dir, 'context')];
  await makeCheckout(checkout);
  await followDockerfile(checkout, context);
  renameSync(join(context, 'package'), join(dir, 'image'));
  const tarball = join(context, `${packageJson.name}-${packageJson.version}.tgz`);
  const gitUrl = `git+${pathToFileURL(checkout).href}`;
  const commands = {
    tarball: await installLocally(join(dir, 'tarball'), '--offline', tarball),
    'tarball, global': await installGlobally(join(dir, 'tarball global'), tarball),
    'git URL': await installLocally(join(dir, 'git'), gitUrl),
    'git URL, global': await installGlobally(join(dir, 'git-global'), gitUrl),
    "the image's build steps": join(dir, 'image', 'bin', 'brakelight.js'),
  };
  for (const source of [checkout, context]) rmSync(source, { recursive: true });
  return commands;
}

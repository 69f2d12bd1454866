import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { LOOPBACK, reservePorts } from '@/e2e/lab/ports';
import { makeScratchDir } from '@/e2e/lab/scratch-dir';
import { waitFor } from '@/e2e/lab/wait';

export type Program = 'prometheus' | 'victoria-metrics';

interface Options {
  program?: Program;
  flags?: string[];
  /** Its `scrape_configs`, each scraped once a second. */
  jobs?: object[];
  /** What Prometheus holds from the start, as OpenMetrics lines with times. */
  history?: string[];
  /** Puts blocks into its data folder before it starts. */
  fill?: (dataDir: string) => void;
}

/** Starts the program, and resolves once it answers queries. */
export async function launch(
  program: Program,
  { cwd, config, data, address }: Record<'cwd' | 'config' | 'data' | 'address', string>,
  flags: string[] = [],
) {
  const usual = {
    prometheus: [
      `--config.file=${config}`,
      `--storage.tsdb.path=${data}`,
      `--web.listen-address=${address}`,
    ],
    'victoria-metrics': [
      `-promscrape.config=${config}`,
      `-storageDataPath=${data}`,
      `-httpListenAddr=${address}`,
    ],
  }[program];
  const child = spawn(program, [...usual, ...flags], { cwd, stdio: 'ignore' });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const isReady = async () => (await fetch(`http://${address}/api/v1/labels`)).ok;
  await waitFor(program, isReady, { everyMs: 50 }).catch((error: unknown) => {
    child.kill('SIGKILL');
    throw error;
  });
  return {
    pid: child.pid ?? NaN,
    reload: () => void child.kill('SIGHUP'),
    async stop() {
      child.kill();
      await exited;
    },
  };
}

/** A real Prometheus or VictoriaMetrics, in a folder of its own. */
export async function startServer({
  program = 'prometheus',
  flags = [],
  jobs = [],
  history,
  fill,
}: Options) {
  const [cwd, ports] = [await makeScratchDir(), await reservePorts()];
  const address = `${LOOPBACK}:${ports.of('query', 0)}`;
  const url = `http://${address}`;
  const configure = (scrape_configs: object[]) =>
    writeFile(
      join(cwd, 'config.yml'),
      stringify({ global: { scrape_interval: '1s' }, scrape_configs }),
    );
  await configure(jobs);
  if (history) {
    await writeFile(join(cwd, 'history.txt'), `${history.join('\n')}\n# EOF\n`);
    const args = ['tsdb', 'create-blocks-from', 'openmetrics', 'history.txt', 'data'];
    await promisify(execFile)('promtool', args, { cwd });
  }
  fill?.(join(cwd, 'data'));
  const start = () => launch(program, { cwd, config: 'config.yml', data: 'data', address }, flags);

  let running = await start();
  const stop = () => running.stop();
  return {
    url,
    stop,
    start: async () => void (running = await start()),
    async reload(changed: object[]) {
      await configure(changed);
      running.reload();
    },
    async remove() {
      await stop();
      ports.release();
      await rm(cwd, { recursive: true, force: true });
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

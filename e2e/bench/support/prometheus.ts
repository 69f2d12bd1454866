import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { LOOPBACK, reservePorts } from '@/e2e/lab/ports';
import { makeScratchDir } from '@/e2e/lab/scratch-dir';
import { waitFor } from '@/e2e/lab/wait';
import { times } from '../fleet/shape';
import type { Bed, Fleet } from './bed';

export interface Prometheus {
  pid: number;
  url: string;
  /** The value of a query that gives one number. */
  ask(query: string): Promise<number>;
}

/** `job` is laid over a scrape job that has every broker as a target. */
export function startPrometheus(
  bed: Bed,
  fleet: Fleet,
  brokers: number,
  job: { scrape_interval: string } & Record<string, unknown>,
): Promise<Prometheus> {
  const static_configs = times(brokers, (index) => ({
    targets: [fleet.exporters],
    labels: { instance: `broker-${index + 1}`, __metrics_path__: `/${index + 1}/metrics` },
  }));
  return runPrometheus(bed, { scrape_configs: [{ job_name: 'kafka', static_configs, ...job }] });
}

export async function runPrometheus(
  bed: Bed,
  config: object,
  dataDir = 'data',
): Promise<Prometheus> {
  const [dir, ports] = [await makeScratchDir(), await reservePorts()];
  bed.onClose(ports.release);
  bed.onClose(() => rm(dir, { recursive: true, force: true }));
  await writeFile(join(dir, 'prometheus.yml'), stringify(config));

  const address = `${LOOPBACK}:${ports.of('prometheus', 0)}`;
  const flags = ['--config.file=prometheus.yml', `--storage.tsdb.path=${dataDir}`];
  const child = spawn('prometheus', [...flags, `--web.listen-address=${address}`], {
    cwd: dir,
    stdio: 'ignore',
  });
  await once(child, 'spawn').catch(() => {
    throw new Error('Prometheus is not installed: apt-get install prometheus');
  });
  const exited = once(child, 'exit');
  bed.onClose(() => child.kill('SIGKILL') && exited);
  await waitFor('Prometheus', async () => (await fetch(`http://${address}/-/ready`)).ok);

  return {
    pid: child.pid ?? NaN,
    url: `http://${address}`,
    async ask(query) {
      const response = await fetch(
        `http://${address}/api/v1/query?${new URLSearchParams({ query })}`,
      );
      return Number((await response.json()).data.result[0]?.value[1] ?? 0);
    },
  };
}

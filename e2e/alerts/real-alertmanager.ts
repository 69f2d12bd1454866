import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { reservePorts } from '@/e2e/lab/ports';
import { httpMock } from '@/lib/alerts/testing/http-mock';

/** A real Alertmanager below a path prefix, which tells a mock at once. It lasts as long as the test. */
export async function realAlertmanager(program: string) {
  const dir = mkdtempSync(join(tmpdir(), 'alertmanager-'));
  const ports = await reservePorts();
  onTestFinished(() => ports.release());
  const port = ports.of('alertmanager', 0);
  const url = `http://127.0.0.1:${port}/am`;
  const receiver = await httpMock();
  const config = {
    route: { receiver: 'hook', group_by: ['...'], group_wait: '0s', group_interval: '100ms' },
    receivers: [{ name: 'hook', webhook_configs: [{ url: receiver.url }] }],
  };
  writeFileSync(join(dir, 'config.yml'), stringify(config));
  const active = async () => (await fetch(`${url}/api/v2/alerts`)).json() as Promise<unknown>;

  async function start() {
    const flags = [
      `--config.file=${join(dir, 'config.yml')}`,
      `--storage.path=${dir}`,
      `--web.listen-address=127.0.0.1:${port}`,
      `--web.external-url=${url}`,
      '--cluster.listen-address=',
    ];
    const child = spawn(program, flags, { stdio: 'ignore' });
    const exited = once(child, 'exit');
    const kill = async () => {
      child.kill('SIGKILL');
      await exited;
    };
    onTestFinished(kill);
    await expect.poll(active, { timeout: 60_000 }).toBeInstanceOf(Array);
    return kill;
  }

  onTestFinished(() => rmSync(dir, { recursive: true }));
  let kill = await start();
  const restart = async () => {
    await kill();
    kill = await start();
  };
  return { url, receiver, active, restart };
}

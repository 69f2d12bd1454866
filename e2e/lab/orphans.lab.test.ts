import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { LOOPBACK } from './ports';

const OWNER = `
  const { startLab } = await import(${JSON.stringify(new URL('lab.ts', import.meta.url))});
  const lab = await startLab({ mode: 'combined' });
  process.send({ port: lab.broker(1).port('CLIENT'), dir: lab.dir });
`;

async function isListening(port: number) {
  const socket = connect(port, LOOPBACK);
  return once(socket, 'connect')
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

it('leaves no broker behind when its owner is killed', async () => {
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', OWNER], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  onTestFinished(() => void owner.kill('SIGKILL'));
  const [{ port, dir }] = await once(owner, 'message');
  onTestFinished(() => rm(dir, { recursive: true, force: true }));
  expect(await isListening(port)).toBe(true);

  owner.kill('SIGKILL');

  await expect.poll(() => isListening(port), { timeout: 30_000 }).toBe(false);
});

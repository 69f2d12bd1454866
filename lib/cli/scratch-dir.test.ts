import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { removeDir, scratchDirFor } from './scratch-dir';

test('it removes only the folders of the same use whose process has ended', async ({
  onTestFinished,
}) => {
  const parent = mkdtempSync(join(tmpdir(), 'brakelight-test-'));
  onTestFinished(() => removeDir(parent));
  vi.stubEnv('TMPDIR', parent);
  onTestFinished(() => void vi.unstubAllEnvs());
  const ended = spawnSync('true').pid;
  const kept = [`brakelight-demo-${process.pid}-abcdef`, `brakelight-lab-${ended}-abcdef`];
  for (const name of [...kept, `brakelight-demo-${ended}-abcdef`]) mkdirSync(join(parent, name));

  const made = basename(await scratchDirFor('demo'));
  expect(readdirSync(parent).sort()).toEqual([...kept, made].sort());
});

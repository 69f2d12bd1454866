import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from './support/brakelight';
import { SOON, test } from './support/fixtures';

/** Starts in a clone without packages, where `npm` is this shell script. */
function startInFreshClone(bed, npmScript) {
  for (const path of ['scripts', 'package.json', 'package-lock.json']) {
    cpSync(join(ROOT, path), join(bed.dir, path), { recursive: true });
  }
  mkdirSync(join(bed.dir, 'programs'));
  chmodSync(bed.write('programs/npm', `#!/bin/sh\n${npmScript}\n`), 0o755);
  return bed.launch([], {
    program: [process.execPath, 'scripts/start.js'],
    env: { PATH: `${join(bed.dir, 'programs')}:${process.env.PATH}` },
  });
}

test('a failed install says why, and goes no further', async ({ bed }) => {
  const { code, stderr } = await startInFreshClone(bed, 'echo "no registry" >&2; exit 7').ended;
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Installing packages .*failed after \d+ s\nno registry\s*$/);
});

test('Ctrl-C ends an install that ignores it', async ({ bed }) => {
  const start = startInFreshClone(bed, `trap '' INT; echo $$ > new; mv new pid; exec sleep 600`);
  const pidFile = join(bed.dir, 'pid');
  await expect.poll(() => existsSync(pidFile), SOON).toBe(true);
  const npm = Number(readFileSync(pidFile, 'utf8'));
  expect(process.kill(npm, 0)).toBe(true);

  expect((await start.stop('SIGINT')).code).toBe(130);
  expect(() => process.kill(npm, 0)).toThrow('ESRCH');
});

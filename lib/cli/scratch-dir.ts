import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

export const removeDir = (dir: string): Promise<void> => rm(dir, { recursive: true, force: true });

/** A new temporary folder. Also removes those for the same use whose process was killed. */
export async function scratchDirFor(use: string): Promise<string> {
  const abandoned = (await readdir(tmpdir())).filter((name) => {
    const [, itsUse, pid] = /^brakelight-([a-z]+)-(\d+)-\w{6}$/.exec(name) ?? [];
    return itsUse === use && hasEnded(Number(pid));
  });
  // Some may be another user's.
  await Promise.allSettled(abandoned.map((name) => removeDir(join(tmpdir(), name))));
  return mkdtemp(join(tmpdir(), `brakelight-${use}-${process.pid}-`));
}

import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** A new folder for one lab. Also removes the folders of labs whose owner was killed. */
export async function makeScratchDir(): Promise<string> {
  for (const name of await readdir(tmpdir())) {
    const owner = /^brakelight-lab-(\d+)-\w{6}$/.exec(name)?.[1];
    if (!owner || !isGone(Number(owner))) continue;
    // Another user's folder is not ours to remove.
    await rm(join(tmpdir(), name), { recursive: true, force: true }).catch(() => undefined);
  }
  return mkdtemp(join(tmpdir(), `brakelight-lab-${process.pid}-`));
}

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestBed } from '@/e2e/process/support/test-bed';

export const canMount = process.platform === 'linux' && process.getuid?.() === 0;

/** A file system of this test's own, which it can fill to the last byte. */
export function smallDisk(bed: TestBed, megabytes: number) {
  const dir = mkdtempSync(join(tmpdir(), 'brakelight-disk-'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', dir]);
  bed.onClose(() => {
    execFileSync('umount', ['--lazy', dir]);
    rmdirSync(dir);
  });
  const ballast = join(dir, 'ballast');
  return {
    dir,
    fill() {
      const { bavail, bsize } = statfsSync(dir);
      try {
        writeFileSync(ballast, Buffer.alloc(bavail * bsize), { flag: 'a' });
      } catch (error) {
        // The database took some of the space meanwhile.
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(ballast),
  };
}

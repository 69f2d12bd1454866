import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@/lib/model/input-error';

async function openLockFile(dataDir: string): Promise<FileHandle> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return await open(join(dataDir, 'lock'), 'a');
  } catch (error) {
    throw new InputError(
      'data-dir-unusable',
      `Cannot write to the data directory ${dataDir} (${(error as Error).message}). Choose another with --data-dir.`,
    );
  }
}

/** The operating system holds the lock, so it is gone with the process, however that ends. */
export async function lockFolder(dataDir: string): Promise<{ release(): Promise<void> }> {
  // A native module: loaded late, so that a platform without it can still use PostgreSQL.
  const { tryLock } = await import('fs-native-extensions');
  const file = await openLockFile(dataDir);
  if (!tryLock(file.fd)) {
    await file.close();
    throw new InputError(
      'data-dir-in-use',
      `The data directory ${dataDir} is in use by another Brakelight. Stop that one, choose another --data-dir, or let both share a PostgreSQL through DATABASE_URL.`,
    );
  }
  return { release: () => file.close() };
}

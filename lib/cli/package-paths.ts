import { join } from 'node:path';

// This file lies two folders deep both as source and in the bundle, dist/cli/.
export const PACKAGE_DIR = join(import.meta.dirname, '..', '..');
export const RUNS_FROM_SOURCE = import.meta.filename.endsWith('.ts');

export const BUILT_WEB_DIR = join(PACKAGE_DIR, 'dist', 'web');
export const MIGRATIONS_DIR = join(PACKAGE_DIR, 'prisma', 'migrations');
export const RECORDINGS_DIR = join(PACKAGE_DIR, 'recordings');

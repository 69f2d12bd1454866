import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureInstalled } from './install.js';
import { ROOT, step, tool } from './run.js';
import { sourceStamp } from './stamp.js';

const STAMP_FILE = join(ROOT, 'dist', 'stamp');

export const generateDatabaseClient = () =>
  step('Generating the database client', [tool('prisma'), 'generate'], {
    CHECKPOINT_DISABLE: '1',
    // Generating needs no engine, but Prisma downloads one unless it is told of one.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  });

/** Installs and builds, unless dist/ was made from these very sources. */
export async function ensureBuilt() {
  await ensureInstalled();
  const stamp = sourceStamp(ROOT);
  if (existsSync(STAMP_FILE) && readFileSync(STAMP_FILE, 'utf8') === stamp) return;
  rmSync(STAMP_FILE, { force: true });
  await generateDatabaseClient();
  await step('Building the pages (about a minute, once)', [tool('next'), 'build'], {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
  await step('Bundling the command', [process.execPath, '--import=tsx', 'scripts/build/bundle.ts']);
  writeFileSync(STAMP_FILE, stamp);
}

import { cpSync, existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { packAssets } from '@/lib/cli/packed-assets';
import { commandBundle } from './command-bundle';

/** Next traces these in for image optimisation and a config in TypeScript. We use neither. */
const UNUSED = /node_modules\/(sharp|@img|typescript)$/;

function copyPages(): void {
  // `npm pack` drops symbolic links, and a developer's .env must not be shipped.
  const filter = (path: string) => !UNUSED.test(path) && !basename(path).startsWith('.env');
  const copy = (from: string, to: string) =>
    cpSync(from, join('dist/web', to), { recursive: true, dereference: true, filter });
  copy('.next/standalone', '.');
  copy('.next/static', '.next/static');
  if (existsSync('public')) copy('public', 'public');
}

rmSync('dist', { recursive: true, force: true });
await build(commandBundle());
copyPages();
packAssets('dist/web');

import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import packageJson from '@/package.json';

/** Next traces these in for image optimisation and a config in TypeScript. We use neither. */
const UNUSED = /node_modules\/(sharp|@img|typescript)$/;

async function bundleCommand(): Promise<void> {
  const workers = readdirSync('lib', { recursive: true, encoding: 'utf8' })
    .filter((path) => /-worker\.[jt]s$/.test(path))
    .map((path) => join('lib', path));
  await build({
    entryPoints: ['lib/cli/main.ts', ...workers],
    outdir: 'dist/cli',
    entryNames: '[name]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // These are installed with the package. What comes from devDependencies is bundled.
    external: Object.keys(packageJson.dependencies),
    logLevel: 'warning',
  });
}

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
await bundleCommand();
copyPages();

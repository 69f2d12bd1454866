import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildOptions } from 'esbuild';
import packageJson from '@/package.json';

/** How esbuild makes dist/cli/. */
export function commandBundle() {
  const workers = readdirSync('lib', { recursive: true, encoding: 'utf8' })
    .filter((path) => /-worker\.[jt]s$/.test(path))
    .map((path) => join('lib', path));
  return {
    entryPoints: ['lib/cli/main.ts', ...workers],
    outdir: 'dist/cli',
    entryNames: '[name]',
    bundle: true,
    splitting: true,
    // Node keeps the source in memory. Names stay, for the stack traces in logs.
    minifyWhitespace: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // These are installed with the package. What comes from devDependencies is bundled.
    external: Object.keys(packageJson.dependencies),
    // Prisma's client is CommonJS, and requires Node's own modules.
    banner: {
      js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
    logLevel: 'warning',
  } satisfies BuildOptions;
}

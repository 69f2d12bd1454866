import { ensureBuilt } from './build/ensure-built.js';

await ensureBuilt();
// npm moves to the package's folder, but paths in flags are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'serve');
await import('../dist/cli/main.js');

import { ensureInstalled } from './build/install.js';

await ensureInstalled();
(await import('tsx/esm/api')).register();
await import('./test/run-stages.ts');

import { ensureBuilt } from './build/ensure-built.js';

await ensureBuilt();

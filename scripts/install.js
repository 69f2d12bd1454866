import { generateDatabaseClient } from './build/ensure-built.js';
import { ensureInstalled } from './build/install.js';

await ensureInstalled();
await generateDatabaseClient();

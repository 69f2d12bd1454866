import { ensureBuilt } from './build/ensure-built.js';
import { undoLinkToTemporaryClone } from './build/global-git-install.js';

await ensureBuilt();
undoLinkToTemporaryClone();

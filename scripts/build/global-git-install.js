import { mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from './run.js';

/**
 * For `npm install --global git+…`, npm prepares a temporary clone with an inner `npm install`.
 * That inherits `--global`, and puts a link to the clone where the package is about to be
 * unpacked. The clone is then deleted, and the package with it. This puts the empty folder back.
 */
export function undoLinkToTemporaryClone() {
  const { npm_config_global, npm_config_global_prefix = '', _PACOTE_NO_PREPARE_ } = process.env;
  const isInnerInstall = _PACOTE_NO_PREPARE_ !== undefined;
  if (npm_config_global !== 'true' || !basename(ROOT).startsWith('git-clone') || isInnerInstall)
    return;
  const target = join(npm_config_global_prefix, 'lib', 'node_modules', 'brakelight');
  if (realpathSync(target) !== realpathSync(ROOT)) return;
  unlinkSync(target);
  mkdirSync(target);
}

import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const INPUTS = [
  ...[
    'app',
    'lib',
    'prisma',
    'public',
    'scripts/build',
    'docker/jmx-exporter.yml',
    'docs/reference/findings.md',
  ],
  ...['next.config.js', 'postcss.config.mjs', 'prisma.config.ts', 'tsconfig.json'],
  ...['package.json', 'package-lock.json'],
];
const NO_INPUT = /\.test\.tsx?$|\/testing\/|^lib\/store\/generated\//;

/** A hash of all that a build is made from. Times would change with every checkout. @param {string} root */
export function sourceStamp(root) {
  /** @param {string} path @returns {string[]} */
  const filesAt = (path) =>
    statSync(join(root, path)).isDirectory()
      ? readdirSync(join(root, path)).flatMap((name) => filesAt(`${path}/${name}`))
      : [path];
  const files = INPUTS.filter((path) => existsSync(join(root, path))).flatMap(filesAt);
  const hash = createHash('sha256');
  for (const file of files.filter((path) => !NO_INPUT.test(path)).sort()) {
    hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, step } from './run.js';

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(join(ROOT, file), 'utf8'));

function checkNodeVersion() {
  const least = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) >= 0) return;
  console.error(`Brakelight needs Node ${least} or later; this is ${process.versions.node}.`);
  process.exit(1);
}

/** npm writes its record of node_modules last, so an install that was cut short has none. */
function isInstalled() {
  const record = join('node_modules', '.package-lock.json');
  if (!existsSync(join(ROOT, record))) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, { version, optional }]) =>
      !path || (path in installed ? installed[path].version === version : optional),
  );
}

export async function ensureInstalled() {
  checkNodeVersion();
  if (isInstalled()) return;
  await step('Installing packages', [
    ...['npm', 'ci', '--include=dev', '--no-audit', '--no-fund'],
    // None is needed, Prisma's downloads an engine, and ours would call this again.
    '--ignore-scripts',
    // Inside `npm install --global` or `npm pack --dry-run` we would inherit their settings.
    ...['--global=false', '--dry-run=false', '--prefix', '.'],
  ]);
}

import { exporterJar, jolokiaJar, labJar } from '@/e2e/lab/artifacts';
import { findPgbouncer } from '@/lib/store/testing/pgbouncer';
import { findPostgresBin } from '@/lib/store/testing/postgres-server';
import { run } from '../build/run.js';
import { findAlertmanager, findChromium, hasJdk, onPath } from './programs';

const PREREQUISITES = {
  Chromium: { found: findChromium, apt: 'chromium', brew: 'google-chrome' },
  PostgreSQL: { found: findPostgresBin, apt: 'postgresql', brew: 'postgresql' },
  PgBouncer: { found: findPgbouncer, apt: 'pgbouncer', brew: 'pgbouncer' },
  Java: { found: hasJdk, apt: 'default-jdk-headless', brew: 'temurin' },
  Maven: { found: () => onPath('mvn'), apt: 'maven', brew: 'maven' },
  Alertmanager: { found: findAlertmanager, apt: 'prometheus-alertmanager', brew: 'alertmanager' },
  promtool: { found: () => onPath('promtool'), apt: 'prometheus', brew: 'prometheus' },
};

export type Prerequisite = keyof typeof PREREQUISITES;

const missingOf = (names: Prerequisite[]) => names.filter((name) => !PREREQUISITES[name].found());

const packagesOf = (names: Prerequisite[], manager: 'apt' | 'brew') =>
  names.map((name) => PREREQUISITES[name][manager]);

export function installLine(names: Prerequisite[]): string {
  return process.platform === 'darwin'
    ? `brew install ${packagesOf(names, 'brew').join(' ')}`
    : `sudo apt-get update && sudo apt-get install ${packagesOf(names, 'apt').join(' ')}`;
}

/** Installs only as root, or through sudo on a CI machine. Returns what is still missing. */
export async function provide(names: Prerequisite[]): Promise<Prerequisite[]> {
  const missing = missingOf(names);
  const isRoot = process.getuid?.() === 0;
  if (missing.length === 0 || !onPath('apt-get') || !(isRoot || process.env.CI)) return missing;
  console.log(`Installing ${missing.join(', ')}`);
  const apt = [
    ...(isRoot ? [] : ['sudo', '-n']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
  ];
  const install = ['install', '-y', '--no-install-recommends', ...packagesOf(missing, 'apt')];
  for (const args of [['update'], install]) {
    const { ok, output } = await run([...apt, ...args], { quiet: true });
    if (!ok) console.error(output);
  }
  return missingOf(missing);
}

/** Ahead of the lab, so that a slow download is not charged to a test's time-out. */
export async function fetchLabJars(): Promise<void> {
  // One after the other: Maven's local repository takes no locks.
  await labJar();
  await exporterJar('1.0.1');
  await jolokiaJar();
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Lab, startLab } from '@/e2e/lab/lab';
import { waitUntilWarm } from './recorder';
import { EPISODES, openShop } from './shop';

const CLI = fileURLToPath(new URL('../../bin/brakelight.js', import.meta.url));
/** Long enough to look at a fault, and for a lingering throttle time to pass. */
const FAULT_SECONDS = 60;
const CALM_MS = 60_000;

const say = (text: string) => console.log(`[lab] ${text}`);

function startDashboard(lab: Lab) {
  const flags = ['--name', 'lab', '--interval', '2s', '--data-dir', join(lab.dir, 'dashboard')];
  // The lab's history belongs in its own folder, never in a database that the shell points at.
  const env = { ...process.env, DATABASE_URL: undefined, BRAKELIGHT_CONFIG: undefined };
  // Detached, so that Ctrl-C reaches it once, through this process.
  return spawn(
    process.execPath,
    [CLI, 'serve', ...lab.flags(), ...flags, ...process.argv.slice(2)],
    {
      env,
      stdio: ['ignore', 'inherit', 'inherit'],
      detached: true,
    },
  );
}

async function cycleFaults(lab: Lab): Promise<never> {
  await waitUntilWarm(lab);
  for (;;) {
    for (const { title, fault, broker, strength } of EPISODES) {
      const running = await fault(lab, { broker, strength });
      say(`Fault: ${title}.`);
      await sleep(FAULT_SECONDS * 1000);
      await running.stop();
      say('Calm.');
      await sleep(CALM_MS);
    }
  }
}

async function run(interrupted: Promise<number>): Promise<number> {
  say('Starting three brokers and a controller. The first run also downloads Kafka.');
  const lab = await startLab();
  try {
    await openShop(lab);
    say(`Kafka is at ${lab.bootstrap}. The first fault comes within a minute; Ctrl-C ends it all.`);
    const dashboard = startDashboard(lab);
    const exitCode = once(dashboard, 'exit').then(([code]) => (code as number | null) ?? 1);
    try {
      return await Promise.race([interrupted, exitCode, cycleFaults(lab)]);
    } finally {
      dashboard.kill();
      await exitCode;
    }
  } finally {
    await lab.stop();
  }
}

const interrupted = new Promise<number>((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve(0));
});
try {
  process.exit(await run(interrupted));
} catch (error) {
  console.error(`[lab] ${(error as Error).message}`);
  process.exit(1);
}

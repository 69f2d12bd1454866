// Plain JavaScript with no imports from packages, since it runs before any is installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = join(import.meta.dirname, '..', '..');

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** npm, for one, finishes unpacking before it heeds a signal. */
const GRACE_MS = 3000;

/** @type {Set<import('node:child_process').ChildProcess>} */
const running = new Set();

let stopping = false;

/** @param {NodeJS.Signals} signal */
function signalGroups(signal) {
  for (const { pid } of running) {
    try {
      if (pid) process.kill(-pid, signal);
    } catch {
      // Its group has just ended.
    }
  }
}

/** @param {NodeJS.Signals} signal */
async function stopEverything(signal) {
  // Under npm, one Ctrl-C arrives twice.
  if (stopping) return;
  stopping = true;
  signalGroups(signal);
  const ended = Promise.allSettled([...running].map((child) => once(child, 'close')));
  await Promise.race([ended, sleep(GRACE_MS)]);
  signalGroups('SIGKILL');
  await ended;
  process.exit(128 + constants.signals[signal]);
}

/**
 * Runs a program in a process group of its own, so that a signal to us ends all that it started.
 * @param {string[]} command
 * @param {{ env?: Record<string, string | undefined>, quiet?: boolean }} [options]
 * @returns {Promise<{ ok: boolean, output: string }>} The output is collected only if `quiet`.
 */
export function run([program = '', ...args], { env, quiet = false } = {}) {
  const stream = quiet ? 'pipe' : 'inherit';
  const child = spawn(program, args, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ['ignore', stream, stream],
    detached: true,
  });
  if (running.size === 0) for (const signal of STOP_SIGNALS) process.on(signal, stopEverything);
  running.add(child);
  let output = '';
  for (const piped of [child.stdout, child.stderr]) piped?.on('data', (text) => (output += text));
  child.on('error', (error) => (output += error.message));
  return new Promise((resolve) => {
    child.on('close', (code) => {
      if (stopping) return;
      running.delete(child);
      if (running.size === 0)
        for (const signal of STOP_SIGNALS) process.off(signal, stopEverything);
      resolve({ ok: code === 0, output });
    });
  });
}

/** A program of one of our packages. @param {string} name */
export const tool = (name) => join(ROOT, 'node_modules', '.bin', name);

/**
 * Runs a program quietly while showing that it is at work. If it fails, shows why and exits.
 * @param {string} title
 * @param {string[]} command
 * @param {Record<string, string>} [env]
 */
export async function step(title, command, env) {
  const start = Date.now();
  process.stderr.write(`${title} `);
  const dots = setInterval(() => process.stderr.write('.'), 2000);
  const { ok, output } = await run(command, { env, quiet: true });
  clearInterval(dots);
  console.error(` ${ok ? 'done in' : 'failed after'} ${Math.round((Date.now() - start) / 1000)} s`);
  if (ok) return;
  console.error(output);
  process.exit(1);
}

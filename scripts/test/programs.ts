import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const LEAST_JAVA = 17;

export const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((dir) => join(dir, name))
    .find(existsSync);

export const findChromium = (): string | undefined =>
  [
    process.env.CHROMIUM_PATH,
    ...['chromium', 'google-chrome', 'chromium-browser'].map(onPath),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));

export const findAlertmanager = (): string | undefined =>
  onPath('prometheus-alertmanager') ?? onPath('alertmanager');

export function hasJdk(): boolean {
  const { stdout } = spawnSync('javac', ['-version'], { encoding: 'utf8' });
  return Number(/javac (\d+)/.exec(stdout)?.[1]) >= LEAST_JAVA;
}

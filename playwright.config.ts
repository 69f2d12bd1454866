import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/test/programs';

export default defineConfig({
  testDir: 'e2e/browser',
  outputDir: 'test-results/browser',
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  reporter: 'list',
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findChromium(),
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    },
  },
  projects: [
    { name: 'demo', testIgnore: '*.lab.spec.ts', timeout: 60_000 },
    {
      name: 'lab',
      testMatch: '*.lab.spec.ts',
      testIgnore: ['tasks.*', 'teams.*'],
      timeout: 240_000,
    },
    { name: 'lab-tasks', testMatch: 'tasks.lab.spec.ts', timeout: 240_000 },
    { name: 'lab-teams', testMatch: 'teams.lab.spec.ts', timeout: 240_000 },
  ],
});

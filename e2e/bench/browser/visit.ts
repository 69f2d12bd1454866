import { join } from 'node:path';
import type { Browser } from '@playwright/test';

declare global {
  interface Window {
    probe: { verdictMs: number; drawnMs: number | null; longestTaskMs: number };
    next: { router: { refresh(): void } };
  }
}

const PROCESS_START_MS = 300;

export type Visit = Awaited<ReturnType<typeof visit>>;

/** Opens a page with an empty cache, and then refreshes its data as a live page does. */
export async function visit(browser: Browser, url: string) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const longestTaskSinceAsked = () =>
    page.evaluate(async () => {
      // React works in slices, with no idle time between them.
      for (let turn = 0; turn < 6; turn++) await new Promise((idle) => requestIdleCallback(idle));
      const ms = window.probe.longestTaskMs;
      window.probe.longestTaskMs = 0;
      return ms;
    });

  // Starting the tab's process takes a quarter of a second, which is no cost of the page.
  await page.goto(new URL('/icon.svg', url).href);
  await page.waitForTimeout(PROCESS_START_MS);
  await page.addInitScript({ path: join(import.meta.dirname, 'probe.js') });
  const response = await page.goto(url, { waitUntil: 'commit' });
  if (!response?.ok()) throw new Error(`${url} failed with ${response?.status()}.`);
  await page.waitForFunction(() => window.probe?.drawnMs, null, { polling: 100 });
  await page.waitForFunction(
    () => performance.getEntriesByName('first-contentful-paint').length,
    null,
    { polling: 100 },
  );
  const loadTaskMs = await longestTaskSinceAsked();
  const loaded = await page.evaluate(() => {
    const [document, ...files] = ['navigation', 'resource'].flatMap(
      (type) => performance.getEntriesByType(type) as PerformanceResourceTiming[],
    );
    const [firstPaint] = performance.getEntriesByName('first-contentful-paint');
    const scripts = files.filter(({ name }) => new URL(name).pathname.endsWith('.js'));
    return {
      verdictMs: Math.max(window.probe.verdictMs, firstPaint?.startTime ?? NaN),
      drawnMs: Math.max(window.probe.drawnMs ?? NaN, firstPaint?.startTime ?? NaN),
      scriptKb: scripts.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0) / 1000,
      documentKb: (document?.encodedBodySize ?? NaN) / 1000,
    };
  });

  await page.evaluate(() => {
    performance.clearResourceTimings();
    window.next.router.refresh();
  });
  await page.waitForFunction(
    () => performance.getEntriesByType('resource').some(({ name }) => name.includes('_rsc=')),
    null,
    { polling: 50 },
  );
  const refreshTaskMs = await longestTaskSinceAsked();
  await page.close();
  if (errors[0]) throw errors[0];
  return { ...loaded, loadTaskMs, refreshTaskMs };
}

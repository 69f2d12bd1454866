import { test as base, expect } from '@playwright/test';
import { TestBed } from '@/e2e/process/support/test-bed';

/** A test fails if its page logs an error, throws, or asks another host for anything. */
export const watchedTest = base.extend<object, { bed: TestBed }>({
  bed: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const bed = new TestBed();
      await use(bed);
      await bed.close();
    },
    { scope: 'worker' },
  ],
  page: async ({ page }, use) => {
    const problems: string[] = [];
    page.on('pageerror', (error) => problems.push(error.message));
    const documents = new Set<string>();
    page.on('request', (request) => request.isNavigationRequest() && documents.add(request.url()));
    page.on('console', (message) => {
      // Chromium logs a page that answers 4xx, which is how a bad address is meant to be answered.
      const isRefusedPage =
        /status of 4\d\d/.test(message.text()) && documents.has(message.location().url);
      if (message.type() === 'error' && !isRefusedPage) problems.push(message.text());
    });
    // The browser resolves no other host. Intercepting requests would slow each, and turn off the cache.
    page.on('request', (request) => {
      const { hostname } = new URL(request.url());
      if (hostname && hostname !== '127.0.0.1') problems.push(`Asked for ${request.url()}`);
    });
    await use(page);
    expect(problems).toEqual([]);
  },
});

/** On the built product's demo; or on the server at `DEMO_URL`, such as that of `npm run dev`. */
export const test = watchedTest.extend<object, { demoUrl: string }>({
  demoUrl: [
    async ({ bed }, use) => use(process.env.DEMO_URL ?? (await bed.start(['serve'])).url),
    { scope: 'worker', timeout: 120_000 },
  ],
  baseURL: ({ demoUrl }, use) => use(demoUrl),
});

export { expect };

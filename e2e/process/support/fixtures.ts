import { test as base } from 'vitest';
import { startPostgres } from '@/lib/store/testing/postgres-server';
import { TestBed } from './test-bed';

interface Fixtures {
  bed: TestBed;
  /** An empty database on a PostgreSQL server of this test's own. */
  postgresUrl: string;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  bed: async ({}, use) => {
    const bed = new TestBed();
    await use(bed);
    await bed.close();
  },
  postgresUrl: async ({ bed }, use) => {
    const server = await startPostgres();
    bed.onClose(() => server.stop());
    await use(server.url);
  },
});

/** For `expect.poll`. */
export const SOON = { timeout: 60_000, interval: 250 };

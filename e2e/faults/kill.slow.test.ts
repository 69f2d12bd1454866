import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { flagsFor } from '../process/support/fake-exporter';
import { postgresFor, test } from './support/fixtures';
import { lastPollOf, untilServed } from './support/observe';

/** Moments in the first start: while the database is made, opened and migrated. */
const WHILE_STARTING_MS = [700, 1500, 2500, 4000];
/** After the exporter is asked, which is when a poll is judged and written. */
const AFTER_SCRAPE_MS = [0, 8, 15, 25, 40, 70];

test.for(['embedded', 'PostgreSQL'])(
  'kill -9 at any moment loses nothing that was visible (%s)',
  async (kind, { bed }) => {
    const { env } = kind === 'embedded' ? {} : await postgresFor(bed);
    const exporter = await bed.exporter();
    const launch = () => bed.launch(['serve', ...flagsFor(exporter)], { env });
    for (const delayMs of WHILE_STARTING_MS) {
      const server = launch();
      await sleep(delayMs);
      expect((await server.stop('SIGKILL')).code).toBeNull();
    }

    const from = Date.now();
    const seen = [];
    const look = async (server, to) => ({
      to,
      clients: (await server.api(`/clusters/default/clients?from=${from}&to=${to}`)).clients.map(
        ({ clientId, throttledSeconds, peakThrottleMs }) => [
          clientId,
          throttledSeconds,
          peakThrottleMs,
        ],
      ),
    });
    for (const delayMs of [...AFTER_SCRAPE_MS, null]) {
      exporter.clients = { [`client-${delayMs}`]: true };
      const server = await launch().ready();
      for (const view of seen) expect(await look(server, view.to)).toEqual(view);
      if (delayMs === null) break;
      await untilServed(server);
      await untilServed(server, Date.now() + 1000);
      seen.push(await look(server, await lastPollOf(server)));
      expect(seen.at(-1).clients.map(([id]) => id)).toContain(`client-${delayMs}`);

      const { scrapes } = exporter;
      await expect.poll(() => exporter.scrapes, { interval: 1, timeout: 60_000 }).not.toBe(scrapes);
      await sleep(delayMs);
      await server.stop('SIGKILL');
    }
  },
);

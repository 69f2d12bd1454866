import { expect } from 'vitest';
import { HOUR_MS } from '@/lib/model/time-range';
import { batch } from '@/lib/store/testing/batches';
import { DIAGNOSIS } from '@/lib/store/testing/both-databases';
import { openAt } from '@/lib/store/testing/places';
import { flagsFor } from '../process/support/fake-exporter';
import { postgresFor, test } from './support/fixtures';
import { logged, pageOf, untilServed } from './support/observe';

/** One old row of `isr_events` takes an hour to read. */
const SLOW_ROW = `
  ALTER TABLE isr_events RENAME TO quick_isr_events;
  INSERT INTO quick_isr_events VALUES (1, 0, ${Date.now() - 3 * HOUR_MS}, 't', 0, 'shrink', '{}');
  CREATE VIEW isr_events AS SELECT * FROM quick_isr_events WHERE pg_sleep(3600 + id) IS NOT NULL`;

test.for(['embedded', 'PostgreSQL'])(
  'a slow query is cut off, and all else goes on (%s)',
  async (kind, { bed }) => {
    const { env, url } = kind === 'embedded' ? {} : await postgresFor(bed);
    const database = await openAt(url ? { url } : { dataDir: bed.dataDir });
    const cluster = { name: 'default', demo: false, bootstrap: null, diagnosis: DIAGNOSIS };
    // With an earlier poll, the collector itself reads no further back than an hour.
    await database.writer.writePoll(
      await database.writer.registerCluster(cluster),
      batch(Date.now()),
    );
    await database.connection.writes.run(SLOW_ROW);
    await database.close();
    const exporter = await bed.exporter();
    exporter.clients = { checkout: true };
    const server = await bed.start(['serve', ...flagsFor(exporter)], { env });
    await untilServed(server);

    await expect(server.api('/clusters/default/isr-events?from=now-4h')).rejects.toThrow(
      /503.*query-cut-off.*cut off after 20 s/,
    );
    expect(await pageOf(server, '/clusters/default/isr?from=now-4h')).toContain('cut off after');
    expect(logged(server, 'cut off').length).toBeGreaterThan(0);

    await untilServed(server);
    const { clients } = await server.api('/clusters/default/clients');
    expect(clients[0].throttledSeconds).toBeGreaterThan(35);
    expect((await server.api('/clusters/default/isr-events')).events).toEqual([]);
  },
);

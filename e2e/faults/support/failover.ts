import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { waitFor } from '@/e2e/lab/wait';
import type { Brakelight } from '@/e2e/process/support/brakelight';
import type { TestBed } from '@/e2e/process/support/test-bed';
import type { Postgres } from './fixtures';

/** A throttled cluster for each name, a webhook for its alerts, and a way to start collectors. */
export async function sharedClusters(bed: TestBed, { env, sql }: Postgres, names = ['default']) {
  const exporter = await bed.exporter();
  exporter.clients = { checkout: true };
  const alerts: unknown[] = [];
  const webhook = createServer(async (request, response) => {
    alerts.push(await json(request));
    response.end();
  });
  await once(webhook.listen(0, '127.0.0.1'), 'listening');
  bed.onClose(() => webhook.close().closeAllConnections());
  const url = `http://127.0.0.1:${(webhook.address() as AddressInfo).port}/`;
  const config = bed.write(
    'config.yml',
    JSON.stringify({
      clusters: names.map((name) => ({ name, metrics: [`1=${exporter.url}`], interval: '1s' })),
      alerts: [{ type: 'webhook', url, after: '1s' }],
    }),
  );

  return {
    exporter,
    alerts,
    startCollector: () => bed.start(['collect', '--config', config], { env }),
    async heldBy({ pid }: Brakelight): Promise<string[]> {
      const rows = await sql.rows<{ cluster: string }>(
        'SELECT cluster FROM leases JOIN collectors ON id = holder WHERE name LIKE $1 ORDER BY 1',
        [`%:${pid}`],
      );
      return rows.map(({ cluster }) => cluster);
    },
  };
}

/** Holds up the last statement of a poll's write, and freezes the collector there, with its locks. */
export function freezeInsideWrite(collector: Brakelight, { sql }: Postgres): Promise<number> {
  return sql.transaction(async (blocker) => {
    await blocker.run('SET LOCAL idle_in_transaction_session_timeout = 0');
    await blocker.run('LOCK TABLE coverage IN EXCLUSIVE MODE');
    const isWaiting = () =>
      sql.run(`SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
               WHERE relation = 'coverage'::regclass AND NOT granted AND application_name LIKE 'brakelight-%'`);
    await waitFor('a write to wait', isWaiting, { everyMs: 50 });
    collector.signalGroup('SIGSTOP');
    return Date.now();
  });
}

import { expect } from 'vitest';
import { alertingFlags } from '@/e2e/alerts/alerting-config';
import { test } from '@/e2e/process/support/fixtures';
import { httpMock } from '@/lib/alerts/testing/http-mock';
import { startPostgres } from '@/lib/store/testing/postgres-server';

const SOON = { timeout: 120_000, interval: 250 };
const [FIRING, RESOLVED] = ['firing client-throttled', 'resolved client-throttled'];
const [LOST, REGAINED] = ['firing sight-lost', 'resolved sight-lost'];

async function setUp(bed, postgresUrl) {
  const [hook, exporter] = [await httpMock(), await bed.exporter()];
  const flags = alertingFlags(bed, exporter, [{ type: 'webhook', url: hook.url, after: '0s' }]);
  const start = (command) => bed.start([command, ...flags], { env: { DATABASE_URL: postgresUrl } });
  async function polls(count) {
    const from = exporter.scrapes;
    await expect.poll(() => exporter.scrapes, SOON).toBeGreaterThan(from + count);
  }
  return { hook, exporter, start, polls };
}

test('a frozen collector doubles no alert when it wakes', async ({ bed, postgresUrl }) => {
  const { hook, exporter, start, polls } = await setUp(bed, postgresUrl);
  const first = await start('collect');
  await polls(2);
  await start('collect');
  exporter.clients = { checkout: true };
  await polls(1);
  first.signalGroup('SIGSTOP');
  await expect.poll(hook.taken, SOON).toEqual([FIRING]);
  await polls(3);
  exporter.clients = { checkout: false };
  await expect.poll(hook.taken, SOON).toEqual([FIRING, RESOLVED]);
  first.signalGroup('SIGCONT');
  await polls(12);
  expect(hook.taken()).toEqual([FIRING, RESOLVED]);
});

test('a collector frozen while the service answers reads that answer when it wakes', async ({
  bed,
  postgresUrl,
}) => {
  const { hook, exporter, start, polls } = await setUp(bed, postgresUrl);
  const collector = await start('collect');
  hook.answer = () => {
    hook.answer = () => ({ status: 200 });
    collector.signalGroup('SIGSTOP');
    // Past the time-out of a try.
    setTimeout(() => collector.signalGroup('SIGCONT'), 12_000);
    return { status: 200 };
  };
  exporter.clients = { checkout: true };
  await expect.poll(() => collector.stdout, SOON).toContain('Sent a message');
  await polls(3);
  expect(hook.taken()).toEqual([FIRING]);
});

test('a message whose sender was killed is sent by another, under the same key', async ({
  bed,
  postgresUrl,
}) => {
  const { hook, exporter, start } = await setUp(bed, postgresUrl);
  const first = await start('collect');
  hook.answer = () => new Promise(() => {});
  exporter.clients = { checkout: true };
  await expect.poll(() => hook.received, SOON).toHaveLength(1);
  await first.stop('SIGKILL');
  hook.answer = () => ({ status: 200 });
  exporter.clients = { checkout: false };
  await start('collect');
  await expect.poll(hook.taken, SOON).toEqual([FIRING, RESOLVED]);
  const [cutOff, repeated] = hook.received.map(({ headers }) => headers['idempotency-key']);
  expect(repeated).toBe(cutOff);
});

test('a dead exporter and a dead collector each lose sight, and resolve nothing', async ({
  bed,
  postgresUrl,
}) => {
  const { hook, exporter, start, polls } = await setUp(bed, postgresUrl);
  const collector = await start('collect');
  const web = await start('web');
  const metrics = async () => (await fetch(`${web.url}/metrics`)).text();
  exporter.clients = { checkout: true };
  await expect.poll(hook.taken, SOON).toEqual([FIRING]);

  await exporter.close();
  await expect.poll(hook.taken, SOON).toEqual([FIRING, LOST]);
  expect(await metrics()).toContain(
    'brakelight_exporter_up{cluster="prod",node="1",role="broker"} 0',
  );
  await exporter.open();
  await expect.poll(hook.taken, SOON).toEqual([FIRING, LOST, REGAINED]);

  await collector.stop('SIGKILL');
  await expect.poll(hook.taken, SOON).toEqual([FIRING, LOST, REGAINED, LOST]);
  const blind = await metrics();
  expect(blind).toContain('brakelight_collector_up{cluster="prod"} 0');
  expect(blind).toContain('brakelight_verdict{cluster="prod",verdict="unknown"} 1');
  expect(blind).toContain('brakelight_findings{cluster="prod",kind="client-throttled"');
  await start('collect');
  await polls(8);
  await expect.poll(hook.taken, SOON).toEqual([FIRING, LOST, REGAINED, LOST, REGAINED]);
});

test('an incident during a database outage is alerted afterwards, and nothing else is', async ({
  bed,
}) => {
  const postgres = await startPostgres();
  bed.onClose(() => postgres.stop());
  const { hook, exporter, start, polls } = await setUp(bed, postgres.url);
  await start('collect');
  const web = await start('web');
  await polls(3);
  await postgres.crash();
  exporter.clients = { checkout: true };
  await polls(6);
  exporter.clients = { checkout: false };
  const metrics = await (await fetch(`${web.url}/metrics`)).text();
  expect(metrics).toContain('\nbrakelight_database_up 0');
  expect(metrics).not.toContain('cluster="prod"');
  // Past the time after which a cluster without polls counts as out of sight.
  await polls(20);
  await postgres.restart();
  await expect.poll(hook.taken, SOON).toEqual([FIRING, RESOLVED]);
  await polls(5);
  expect(hook.taken()).toEqual([FIRING, RESOLVED]);
});

import { expect } from 'vitest';
import { flagsFor } from './support/fake-exporter';
import { SOON, test } from './support/fixtures';

const clientsOf = async (server) => (await server.api('/clusters/default/clients')).clients;
const lastPollOf = async (server) => (await server.api('/clusters')).clusters[0].lastPollAt;
const throttledSeconds = async (server, id) =>
  (await clientsOf(server)).find(({ clientId }) => clientId === id)?.throttledSeconds ?? 0;

async function survivesStops(bed, env) {
  const exporter = await bed.exporter();
  const serve = (...more) => bed.start(['serve', ...flagsFor(exporter), ...more], { env });
  const seen = new Map();

  for (const [signal, code] of [
    ['SIGTERM', 0],
    ['SIGKILL', null],
  ]) {
    const client = `before-${signal}`;
    exporter.clients = { [client]: true };
    const server = await serve();
    await expect.poll(() => throttledSeconds(server, client), SOON).toBeGreaterThan(0);
    seen.set(client, await throttledSeconds(server, client));
    expect((await server.stop(signal)).code).toBe(code);
  }

  // Neither Kafka nor its exporter answers now.
  await exporter.close();
  const restartedAt = new Date().toISOString();
  const server = await serve('--bootstrap', new URL(exporter.url).host);
  for (const [client, seconds] of seen) {
    expect(await throttledSeconds(server, client)).toBeGreaterThanOrEqual(seconds);
  }
  expect((await fetch(`${server.url}/api/ready`)).status).toBe(200);
  expect(await (await fetch(`${server.url}/clusters/default/clients`)).text()).toContain(
    'before-SIGKILL',
  );
  await expect.poll(async () => (await lastPollOf(server)) > restartedAt, SOON).toBe(true);
  // The throttling that was last seen still stands for a few polls.
  const verdict = async () =>
    (await server.api(`/clusters/default/triage?from=${restartedAt}`)).verdict;
  await expect.poll(verdict, SOON).not.toBe('throttled');
  expect(await verdict()).toBe('unknown');
}

test('embedded: history survives a restart and kill -9, and is served while Kafka is down', ({
  bed,
}) => survivesStops(bed, {}));

test('PostgreSQL: history survives a restart and kill -9, and is served while Kafka is down', ({
  bed,
  postgresUrl,
}) => survivesStops(bed, { DATABASE_URL: postgresUrl }));

test('web and collect meet only in PostgreSQL', async ({ bed, postgresUrl }) => {
  const exporter = await bed.exporter();
  exporter.clients = { checkout: true };
  const env = { DATABASE_URL: postgresUrl };
  const [web, collect] = await Promise.all([
    bed.start(['web'], { env }),
    bed.start(['collect', ...flagsFor(exporter)], { env: { ...env, NODE_DEBUG: 'module' } }),
  ]);
  await expect.poll(() => throttledSeconds(web, 'checkout'), SOON).toBeGreaterThan(0);

  const { code, stderr: modulesLoaded } = await collect.stop();
  expect(code).toBe(0);
  expect(modulesLoaded).toContain('node_modules/pg/');
  expect(modulesLoaded).not.toMatch(/node_modules\/(next|react|@electric-sql)\//);

  const scrapes = exporter.scrapes;
  expect((await fetch(`${web.url}/clusters/default`)).status).toBe(200);
  expect(exporter.scrapes).toBe(scrapes);
});

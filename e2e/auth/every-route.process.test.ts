import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { flagsFor } from '@/e2e/process/support/fake-exporter';
import { TestBed } from '@/e2e/process/support/test-bed';
import { waitFor } from '@/e2e/lab/wait';
import { bearer, send } from '@/lib/auth/testing/send';
import { askForData } from './support/page-data';
import { ADDRESSES, builtActionIds, pathOf } from './support/routes-on-disk';

const OPEN = ['/api/health', '/api/ready', '/sign-in'];
/** Closed by the gate alone, as it reads nothing. */
const UNKNOWN_ROUTE = '/api/[[...unknown]]';
const CLOSED = ADDRESSES.filter(({ pattern }) => !OPEN.includes(pattern));
const TOKEN = 'a-token-of-more-than-24-characters';
const CLIENT = 'confidential-client';

const bed = new TestBed();
let server;
const ask = (path, headers, method) => send(server.url, path, { headers, method });

beforeAll(async () => {
  const exporter = await bed.exporter();
  exporter.clients = { [CLIENT]: true };
  const config = bed.write('config.yml', 'auth:\n  tokens: ["${API_TOKEN}"]');
  const hole = join(import.meta.dirname, 'support/past-the-gate.js');
  server = await bed.start(['serve', '--config', config, ...flagsFor(exporter)], {
    env: { API_TOKEN: TOKEN, NODE_OPTIONS: `--import=${JSON.stringify(hole)}` },
  });
  await waitFor('the client to be shown', async () =>
    (await ask('/clusters/default', bearer(TOKEN))).body.includes(CLIENT),
  );
});
afterAll(() => bed.close());

test('the walk finds pages, routes and their methods', () => {
  expect(CLOSED.map(({ pattern }) => pattern)).toEqual(
    expect.arrayContaining(['/', '/metrics', '/clusters/[name]/isr', '/api/v1/openapi.json']),
  );
  expect(ADDRESSES.filter(({ methods }) => methods.length === 0)).toEqual([]);
});

describe.each(CLOSED)('$pattern', (address) => {
  const path = pathOf(address);

  test('turns a stranger away', async () => {
    const load = await ask(path);
    if (address.isPage) expect(load.headers.location).toMatch(/^\/sign-in(\?next=|$)/);
    else expect(JSON.parse(load.body).error.code).toBe('sign-in-required');
    for (const query of ['', '?format=csv', '?format=markdown']) {
      expect((await ask(path + query, {}, 'HEAD')).status).toBe(address.isPage ? 303 : 401);
    }
    const replies = [
      ask(path, bearer('wrong')),
      askForData(server.url, path),
      askForData(server.url, path, {
        'next-router-prefetch': '1',
        'x-middleware-subrequest': 'proxy',
      }),
      ...['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'].map((method) => ask(path, {}, method)),
    ];
    for (const { status } of await Promise.all(replies)) expect(status).toBe(401);
  });

  if (address.pattern === UNKNOWN_ROUTE) return;

  test('lets a token in, and checks for itself', async () => {
    const intruder = { ...bearer(TOKEN), 'x-past-the-gate': '1' };
    for (const method of address.methods) {
      const { status, headers, body } = await ask(path, intruder, method);
      expect([method, status, headers.location]).toEqual([method, 307, '/sign-in']);
      expect(body).not.toContain(CLIENT);
    }
    if (address.isPage) {
      const { body } = await askForData(server.url, path, intruder);
      expect(body).toContain('NEXT_REDIRECT;replace;/sign-in');
      expect(body).not.toContain(CLIENT);
    }
    const { status, headers } = await ask(path, bearer(TOKEN));
    expect([200, 307, 400, 404, 405]).toContain(status);
    expect(headers.location).not.toBe('/sign-in');
    expect(headers['cache-control']).toContain('no-store');
  });
});

test('probes, the sign-in page and its assets are open', async () => {
  const page = await ask('/sign-in');
  const assets = new Set(page.body.match(/(?<=(?:src|href)=")\/[^"]+\.(?:js|css|svg)/g));
  expect(assets.size).toBeGreaterThan(2);
  for (const path of [...OPEN, ...assets]) expect((await ask(path)).status, path).toBe(200);
});

test('no server action runs for a stranger, even through an open address', async () => {
  for (const id of ['0'.repeat(42), ...builtActionIds()]) {
    for (const path of [...OPEN, '/_next/static/a.js', '/clusters/default']) {
      expect((await ask(path, { 'next-action': id }, 'POST')).status, path).toBe(401);
    }
  }
});

test('no spelling of an open address leads to a closed one', async () => {
  const climbs = ['/../..', '/%2e%2e/%2E%2E', '/..%2f..', '\\..\\..', '/..%5c..'];
  for (const open of [...OPEN, '/_next/static']) {
    for (const climb of climbs) {
      expect([303, 401]).toContain((await ask(`${open}${climb}/api/v1/clusters`)).status);
    }
  }
  expect((await ask('/api/v1/clusters/../../health')).status).toBe(401);
  expect((await ask('/api/v1/clusters', { connection: 'upgrade', upgrade: 'h2c' })).status).toBe(
    401,
  );
});

test('brakelight triage sends its token, and none is logged', async () => {
  const triage = (env) => bed.run(['triage', '--url', server.url], { env });
  const [without, withToken] = await Promise.all([triage(), triage({ BRAKELIGHT_TOKEN: TOKEN })]);
  expect(without.stderr).toContain('Set BRAKELIGHT_TOKEN');
  expect(withToken.stdout).toContain(CLIENT);
  expect(server.stdout + server.stderr).not.toContain(TOKEN);
});

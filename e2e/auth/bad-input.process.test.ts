import { afterAll, beforeAll, expect, test } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { flagsFor } from '@/e2e/process/support/fake-exporter';
import { TestBed } from '@/e2e/process/support/test-bed';
import { send } from '@/lib/auth/testing/send';
import { ADDRESSES, pathOf } from './support/routes-on-disk';

const OF_A_CLUSTER = ADDRESSES.filter(
  ({ pattern, methods }) => pattern.includes('[name]') && methods.includes('GET'),
);
const ODD_VALUES = ['', '-1', '9'.repeat(20), '__proto__', `'"%\\<é\n`, 'x'.repeat(4000)];

const bed = new TestBed();
let server;

/** The status, and the message as a script or a reader gets it. */
async function refusalOf(path, sending) {
  const { status, headers, body } = await send(server.url, path, sending);
  const message = headers['content-type']?.includes('json')
    ? JSON.parse(body).error?.message
    : /role="alert"[^>]*>([^<]+)/.exec(body)?.[1];
  return `${status} ${message}`;
}

beforeAll(async () => {
  server = await bed.start(['serve', ...flagsFor(await bed.exporter())]);
  await waitFor('a poll', async () => (await server.api('/clusters')).clusters[0]?.lastPollAt);
});
afterAll(() => bed.close());

test.each([...OF_A_CLUSTER, { pattern: '/clusters' }])('$pattern: a bad range', async (address) => {
  const path = pathOf(address);
  expect(await refusalOf(`${path}?from=yesterday`)).toMatch(/^400 from=.*is not a time/);
});

test.each(OF_A_CLUSTER)('$pattern: a bad name', async (address) => {
  expect(await refusalOf(pathOf(address, { name: 'nope%25' }))).toMatch(
    /^404 There is no cluster named “nope%”/,
  );
  for (const [, segment] of address.pattern.matchAll(/\[(?!name)(\w+)\]/g)) {
    for (const value of ['no%20such%25', '9'.repeat(20), 'x'.repeat(5000)]) {
      const refusal = await refusalOf(pathOf(address, { [segment]: value }));
      expect(refusal).toMatch(/^40[04] (?!undefined).{10,500}$/);
    }
  }
});

test('every parameter of the API takes an odd value, or is named in a 4xx', async () => {
  const { paths } = await server.api('/openapi.json');
  const cursors = [];
  // These mean the same in every route, so one try is enough.
  const shared = new Set(['from', 'to', 'q', 'sort', 'limit', 'cursor', 'format']);
  const tried = new Set();
  for (const [template, { get }] of Object.entries(paths)) {
    const path = template.replace('{name}', 'default').replace(/\{\w+\}/g, '1');
    const names = (get?.parameters ?? []).filter((it) => it.in === 'query').map((it) => it.name);
    for (const name of names.filter((it) => !tried.has(it))) {
      if (shared.has(name)) tried.add(name);
      const refusals = await Promise.all(
        ODD_VALUES.map((value) => refusalOf(`${path}?${name}=${encodeURIComponent(value)}`)),
      );
      for (const refusal of refusals) expect(refusal, `${path}?${name}`).toMatch(/^(200|40[04]) /);
    }
    if (!names.includes('cursor')) continue;
    cursors.push(path);
    expect(await refusalOf(`${path}?cursor=nonsense`), path).toMatch(/^400 cursor/);
    expect(await refusalOf(`${path}?limit=1000000`), path).toMatch(/^400 limit/);
  }
  expect(cursors).toContain('/api/v1/clusters/default/isr-events');
});

test.each(['/clusters/default', '/api/v1/clusters/default/triage'])(
  '%s: an oversized or malformed request',
  async (path) => {
    expect(await refusalOf(`${path}?from=now&to=now-1h`)).toMatch(/^400 from .* is after to/);
    expect(await refusalOf(`${path}?from=now-9999d`)).toMatch(/^400 .*the most is 400/);
    const query = (length) => `${path}?client=${'x'.repeat(length)}`;
    expect(await refusalOf(query(5_000))).toMatch(/^400 client: .*the most is 4096/);
    expect(await refusalOf(query(20_000))).toMatch(/^414 The address is too long/);
    expect(await refusalOf(query(200_000))).toMatch(/^431 The address and headers are too long/);
    expect(await refusalOf(path, { method: 'POST', body: 'x'.repeat(70_000) })).toMatch(
      /^413 .*64/,
    );
    expect(await refusalOf(`${path}?topic=a%00`)).toMatch(/^400 topic: .*NUL/);
    expect(await refusalOf(path.replace('default', 'a%00'))).toMatch(/^400 .*NUL/);
    expect(await refusalOf(path.replace('default', '%E0%A4%A'))).toMatch(/^400 .*%-escape/);
    expect(await refusalOf(path, { method: 'TRACE' })).toMatch(/^405 .*TRACE/);
    expect(await refusalOf(path, { headers: { host: 'example.com' } })).toMatch(
      /^403 .*host name "example.com"/,
    );
  },
);

test('a method that a route lacks is named', async () => {
  expect(await refusalOf('/api/v1/clusters', { method: 'PUT' })).toMatch(/^405 .*not take PUT/);
});

test('none of it is logged as a failure', () => {
  expect(server.stderr).toBe('');
  expect(server.stdout).not.toContain('"level":"error"');
});

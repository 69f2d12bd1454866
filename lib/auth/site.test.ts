import { describe, expect, test } from 'vitest';
import { refuseUnsafeStart } from './site';
import { gatedServer, signInWith } from './testing/gated-server';
import { send } from './testing/send';

const PUBLIC_URL = 'https://brakelight.example.com';
const statusFor = async (server, headers, method = 'GET') =>
  (await send(server, '/api/health', { method, headers })).status;

describe('starting', () => {
  const start = (address, more) => () => refuseUnsafeStart({ host: address, address, ...more });

  test.each(['127.0.0.1', '127.8.0.1', '::1', '::ffff:127.0.0.1'])('%s needs nothing', (address) =>
    expect(start(address)).not.toThrow(),
  );

  test.each(['0.0.0.0', '::', '192.0.2.1'])('%s needs sign-in, or auth: none', (address) => {
    expect(start(address)).toThrow('auth: none');
    expect(start(address, { auth: 'none' })).not.toThrow();
    expect(start(address, { auth: signInWith() })).not.toThrow();
    expect(start(address, { auth: signInWith({ oidc: {} }) })).toThrow('publicUrl');
  });
});

describe('host names on loopback', () => {
  test('only its own are answered', async () => {
    const server = await gatedServer({});
    for (const host of ['localhost', 'LOCALHOST:8080', '127.0.0.1:1', '[::1]:3000', 'a.localhost'])
      expect(await statusFor(server, { host }), host).toBe(200);
    for (const host of [
      ...['example.com', 'localhost.example.com', '127.0.0.1.example.com', 'notlocalhost'],
      ...['example.com@localhost', '0.0.0.0', '['],
    ])
      expect(await statusFor(server, { host, 'x-forwarded-host': 'localhost' }), host).toBe(403);
  });

  test("publicUrl's is answered only once auth is decided", async () => {
    const host = 'brakelight.example.com';
    const undecided = await gatedServer({ publicUrl: PUBLIC_URL });
    expect((await send(undecided, '/', { headers: { host } })).body).toContain(
      'publicUrl and auth',
    );
    for (const auth of ['none', signInWith()]) {
      const server = await gatedServer({ publicUrl: PUBLIC_URL, auth });
      expect(await statusFor(server, { host })).toBe(200);
      expect(await statusFor(server, { host: 'example.com' })).toBe(403);
    }
  });

  test('on another address, any name is answered', async () => {
    const server = await gatedServer({ address: '0.0.0.0', auth: 'none' });
    expect(await statusFor(server, { host: 'brakelight.monitoring.svc' })).toBe(200);
  });
});

test('another site cannot write, even where there is no sign-in', async () => {
  const server = await gatedServer({ publicUrl: PUBLIC_URL });
  const own = [{}, { origin: server }, { origin: PUBLIC_URL }, { 'sec-fetch-site': 'same-origin' }];
  const foreign = [
    { origin: 'https://example.com' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
    { 'sec-fetch-site': 'cross-site' },
  ];
  for (const headers of own) expect(await statusFor(server, headers, 'POST')).toBe(200);
  for (const headers of foreign) {
    expect(await statusFor(server, headers, 'POST')).toBe(403);
    expect(await statusFor(server, headers, 'DELETE')).toBe(403);
    expect(await statusFor(server, headers, 'GET')).toBe(200);
  }
});

test('each reply has a policy with a nonce of its own, and HSTS only for a TLS address', async () => {
  const [plain, tls] = [await gatedServer({}), await gatedServer({ publicUrl: PUBLIC_URL })];
  const replies = [await send(plain, '/'), await send(plain, '/'), await send(tls, '/')];
  const policies = replies.map(({ headers }) => headers['content-security-policy']);
  expect(policies[0]).toMatch(/script-src 'self' 'nonce-[\w+/=]{24}';.*frame-ancestors 'none'/);
  expect(new Set(policies).size).toBe(3);
  expect(replies.map(({ headers }) => 'strict-transport-security' in headers)).toEqual([
    false,
    false,
    true,
  ]);
});

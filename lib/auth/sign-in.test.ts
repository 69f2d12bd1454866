import { afterEach, describe, expect, test, vi } from 'vitest';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time-range';
import { gatedServer, PASSWORD, signInWith } from './testing/gated-server';
import { bearer, cookieFrom, postPassword, send } from './testing/send';

const [SHORT_TOKEN, LONG_TOKEN] = ['s3cret', 'f'.repeat(32)];
const serverWith = (settings, site) => gatedServer({ auth: signInWith(settings), ...site });
const ask = (server, headers) => send(server, '/api/v1/clusters', { headers });
const statusesOf = async (count, attempt) =>
  (await Promise.all(Array.from({ length: count }, (_, index) => attempt(index))))
    .map(({ status }) => status)
    .sort();
const times = (count, status) => Array(count).fill(status);
const skip = (ms) => vi.setSystemTime(Date.now() + ms);

afterEach(() => vi.useRealTimers());

describe('a session', () => {
  test('begins with the password, however its letters were composed, and ends in time', async () => {
    const server = await serverWith();
    const cookie = cookieFrom(await postPassword(server, ` ${PASSWORD.normalize('NFD')}\n`));
    skip(DAY_MS - MINUTE_MS);
    expect((await ask(server, cookie)).body).toBe('shared password');
    skip(MINUTE_MS);
    expect((await ask(server, cookie)).status).toBe(401);
  });

  test('cannot be made from a damaged cookie, or from another sealed value', async () => {
    const server = await serverWith();
    const { cookie } = cookieFrom(await postPassword(server, PASSWORD));
    const failed = await postPassword(server, 'wrong', { accept: 'text/html' });
    const problem = new URL(failed.headers.location, server).searchParams.get('problem');
    expect(problem).toMatch(/^Fe26/);
    const value = cookie.split('=')[1];
    const flipped = value.slice(0, 120) + (value[120] === 'A' ? 'B' : 'A') + value.slice(121);
    for (const forged of [flipped, value.slice(0, -20), problem, '', '%', '*******~2']) {
      expect((await ask(server, { cookie: `brakelight-session=${forged}` })).status).toBe(401);
    }
  });

  test('has a Secure cookie wherever the browser speaks TLS', async () => {
    const publicUrl = 'https://brakelight.example.com';
    const [plain, proxied] = [await serverWith(), await serverWith({}, { publicUrl })];
    const cookieAt = async (server, headers) =>
      (await postPassword(server, PASSWORD, headers)).headers['set-cookie'][0].replace(
        /=[^;]*/,
        '',
      );
    const flags = 'brakelight-session; Path=/; Max-Age=86400; HttpOnly; SameSite=Lax';
    expect(await cookieAt(plain)).toBe(flags);
    expect(await cookieAt(plain, { 'x-forwarded-proto': 'https' })).toBe(`__Host-${flags}; Secure`);
    expect(await cookieAt(proxied)).toBe(`__Host-${flags}; Secure`);
    // As through kubectl port-forward.
    expect(await cookieAt(proxied, { origin: proxied })).toBe(flags);
  });

  test('counts over TLS only under the __Host- prefix', async () => {
    const server = await serverWith({}, { publicUrl: 'https://brakelight.example.com' });
    const secure = cookieFrom(await postPassword(server, PASSWORD));
    const plain = cookieFrom(await postPassword(server, PASSWORD, { origin: server }));
    const statusOf = async (...headers) =>
      (await ask(server, Object.assign({}, ...headers))).status;
    for (const tls of [{ host: 'brakelight.example.com' }, { 'x-forwarded-proto': 'https' }]) {
      expect([await statusOf(secure, tls), await statusOf(plain, tls)]).toEqual([200, 401]);
    }
    expect(await statusOf({ cookie: secure.cookie.replace('__Host-', '') })).toBe(401);
    expect(await statusOf({ cookie: `a=b; \xa0${secure.cookie}` })).toBe(401);
    // As through kubectl port-forward.
    expect(await statusOf(plain)).toBe(200);
  });

  test('leads on to a page of this site only', async () => {
    const server = await serverWith();
    const after = async (next) => (await postPassword(server, PASSWORD, {}, next)).headers.location;
    expect(await after('/clusters/prod?client=é&to=now')).toBe(
      '/clusters/prod?client=%C3%A9&to=now',
    );
    for (const next of [
      ...['https://example.com/', '//example.com', '/\\example.com', '/\t/example.com'],
      ...['/.//example.com', 'javascript:1', '/sign-out', '//['],
    ])
      expect(await after(next), next).toBe('/');
  });

  test('has the role that its token has now', async () => {
    const settings = signInWith({ tokens: [LONG_TOKEN] });
    const server = await gatedServer({ auth: settings });
    const cookie = cookieFrom(await postPassword(server, LONG_TOKEN));
    const roles = () =>
      Promise.all(
        [cookie, bearer(LONG_TOKEN)].map(async (as) => (await ask(server, as)).headers['x-role']),
      );
    expect(await roles()).toEqual(['operator', 'operator']);
    settings.tokens = [{ name: 'grafana', token: LONG_TOKEN, role: 'viewer' }];
    expect(await roles()).toEqual(['viewer', 'viewer']);
    settings.teamTokens = ['a', 'b'].map((team) => ({ team, token: LONG_TOKEN }));
    expect(await roles()).toEqual(['member a b', 'member a b']);
  });

  test('begins with a token, also beside a password', async () => {
    const tokens = [LONG_TOKEN];
    const server = await serverWith({ password: null, tokens });
    expect((await postPassword(server, '')).status).toBe(401);
    const cookie = cookieFrom(await postPassword(server, LONG_TOKEN));
    expect((await ask(server, cookie)).body).toBe('token 1');
    const withPassword = await serverWith({ tokens });
    expect((await postPassword(withPassword, LONG_TOKEN)).status).toBe(303);
    expect((await ask(withPassword, bearer(PASSWORD))).status).toBe(401);
  });
});

describe('attempts', () => {
  const from = (address) => ({ 'x-forwarded-for': address });

  test('are ten in five minutes, even if made at once under made-up addresses', async () => {
    const server = await serverWith();
    const cookie = cookieFrom(await postPassword(server, PASSWORD));
    const guess = (n) => postPassword(server, `guess ${n}`, from(`192.0.2.${n}`));
    expect(await statusesOf(15, guess)).toEqual([...times(10, 401), ...times(5, 429)]);
    const refused = await postPassword(server, PASSWORD);
    expect(refused.status).toBe(429);
    expect(Number(refused.headers['retry-after'])).toBeGreaterThan(0);
    expect((await ask(server, cookie)).status).toBe(200);
    skip(5 * MINUTE_MS);
    expect((await postPassword(server, PASSWORD)).status).toBe(303);
  });

  test.each([
    [(n) => `198.51.100.${n}, 192.0.2.1:${n + 1}, 127.0.0.9`, '192.0.2.2'],
    [(n) => `2001:db8::${n}`, '2001:db8:0:1::1'],
  ])('are counted by client behind trusted proxies (%#)', async (guesser, neighbour) => {
    const server = await serverWith({ trustedProxies: [{ address: '127.0.0.0', prefixBits: 8 }] });
    const guess = (n) => postPassword(server, 'guess', from(guesser(n)));
    expect(await statusesOf(11, guess)).toEqual([...times(10, 401), 429]);
    expect((await postPassword(server, PASSWORD, from(neighbour))).status).toBe(303);
  });

  test('behind an ingress that is not named, lock out the guesser alone, and stay limited', async () => {
    const server = await serverWith({}, { host: '0.0.0.0', address: '0.0.0.0' });
    const signIn = (headers) => postPassword(server, PASSWORD, headers);
    const guess = (n) => postPassword(server, 'guess', from(`198.51.100.${n}, 192.0.2.1`));
    expect(await statusesOf(120, guess)).toEqual([...times(10, 401), ...times(110, 429)]);
    const { status, headers } = await signIn(from('192.0.2.2'));
    expect(status).toBe(303);

    const pastTheIngress = (n) => postPassword(server, 'guess', from(`198.51.100.${n}`));
    expect(await statusesOf(95, pastTheIngress)).toEqual([...times(90, 401), ...times(5, 429)]);
    const known = { cookie: headers['set-cookie'][1].split(';')[0], ...from('192.0.2.1') };
    expect((await signIn(known)).status).toBe(303);
    const byKnown = () => postPassword(server, 'guess', known);
    expect(await statusesOf(11, byKnown)).toEqual([...times(10, 401), 429]);
  });

  test('at tokens lock out a short one, but not a long one', async () => {
    const server = await serverWith({ tokens: [SHORT_TOKEN, LONG_TOKEN] });
    expect(await statusesOf(25, () => ask(server, bearer('stale')))).toEqual(times(25, 401));
    expect(await statusesOf(25, () => ask(server, bearer(SHORT_TOKEN)))).toEqual(times(25, 200));
    const guess = (n) => ask(server, bearer(`guess-${n}`));
    expect(await statusesOf(21, guess)).toEqual([...times(19, 401), 429, 429]);
    expect((await ask(server, bearer(SHORT_TOKEN))).status).toBe(429);
    expect((await ask(server, { authorization: `bearer  ${LONG_TOKEN}` })).body).toBe('token 2');
    expect((await send(server, '/sign-in', { headers: bearer(SHORT_TOKEN) })).body).toBe('nobody');
  });
});

test('a form of undeclared length is cut off at the limit', async () => {
  const headers = { 'transfer-encoding': 'chunked' };
  expect((await postPassword(await serverWith(), 'x'.repeat(70_000), headers)).status).toBe(413);
});

import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { wishesFor } from '@/lib/auth/oidc';
import { gatedServer, PASSWORD, signInWith } from '@/lib/auth/testing/gated-server';
import { cookieFrom, postPassword, send } from '@/lib/auth/testing/send';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { sessionRecords } from '@/lib/store/session-records';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { findPostgresBin } from '@/lib/store/testing/postgres-server';
import { CLIENT, startIdentityProvider } from './support/identity-provider';

const SOON = { timeout: 20_000 };
const place = await emptyPlace(findPostgresBin() ? 'postgres' : 'embedded');
const database = await openAt(place.location);
afterAll(() => database.close().then(place.remove));
afterEach(() => vi.useRealTimers());
const skip = (ms) => vi.setSystemTime(Date.now() + ms);

/** Keeps cookies and follows redirects. Both servers are on one host, as cookies see it. */
function openBrowser(server) {
  const jar = new Map();
  async function request(url, options = {}) {
    const cookie = [...jar].map((pair) => pair.join('=')).join('; ');
    const headers = { cookie, accept: 'text/html' };
    const reply = await fetch(url, { ...options, headers, redirect: 'manual' });
    for (const [, name, value] of reply.headers
      .getSetCookie()
      .map((line) => /^(.*?)=([^;]*)/.exec(line))) {
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
    return reply;
  }
  async function visit(address, options) {
    const reply = await request(new URL(address, server), options);
    const location = reply.headers.get('location');
    if (location) return visit(new URL(location, reply.url));
    return { url: new URL(reply.url), text: await reply.text() };
  }
  return {
    jar,
    request,
    visit,
    status: async (at = server) => (await request(`${at}/api/v1/clusters`)).status,
    async signIn(login) {
      const { url } = await visit('/sign-in/oidc');
      return (await visit(url, { method: 'POST', body: new URLSearchParams({ login }) })).text;
    },
  };
}

async function setUp(client = {}) {
  const accounts = { ann: { name: 'Ann', groups: ['sre'] }, bo: { name: 'Bo', groups: ['sre'] } };
  const provider = await startIdentityProvider(accounts);
  onTestFinished(provider.close);
  const oidc = {
    ...{ issuer: provider.issuer, clientId: CLIENT.client_id, clientSecret: CLIENT.client_secret },
    ...{ allow: { emails: [], domains: [], groups: ['sre'] }, groupsClaim: 'groups' },
    recheckWithinMs: HOUR_MS,
  };
  const start = (settings = oidc) => {
    const auth = signInWith({ password: null, oidc: settings, sessionMs: 7 * DAY_MS });
    return gatedServer({ auth }, sessionRecords(database));
  };
  const server = await start();
  provider.register(`${server}/sign-in/callback`, client);
  const [ann, bo] = [openBrowser(server), openBrowser(server)];
  expect([await ann.signIn('ann'), await bo.signIn('bo')]).toEqual(['Ann', 'Bo']);
  return { accounts, provider, oidc, server, start, ann, bo };
}

test('who is disabled or leaves the group is out, in every process; others stay in', async () => {
  const { accounts, provider, start, ann, bo } = await setUp();
  const second = await start();
  expect(ann.jar.get('brakelight-session').length).toBeLessThan(1000);
  for (const round of [1, 2]) {
    skip(2 * HOUR_MS);
    const statuses = () => Promise.all([ann.status(), ann.status(second), bo.status(second)]);
    await expect.poll(statuses, SOON).toEqual([200, 200, 200]);
    await expect.poll(() => provider.refreshes.length, SOON).toBe(2 * round);
    // A skip before the answers are stored would end the claims, and a token would be used twice.
    const renewed = async () =>
      [...(await sessionRecords(database).providerValidity()).values()].filter(
        (until) => until === Date.now() + HOUR_MS,
      );
    await expect.poll(renewed, SOON).toHaveLength(2);
  }
  delete accounts.ann;
  accounts.bo.groups = ['sales'];
  skip(16 * MINUTE_MS);
  const statuses = () => Promise.all([ann, bo].flatMap(({ status }) => [status(), status(second)]));
  await expect.poll(statuses, SOON).toEqual([401, 401, 401, 401]);
  expect((await bo.visit('/clusters')).url.search).toMatch(/^\?next=%2Fclusters&problem=/);
});

test.each([
  ['gives refresh tokens', {}],
  ['gives none', { grant_types: ['authorization_code'] }],
])('while a provider that %s is down, people stay in for half a day', async (_, client) => {
  const { accounts, provider, ann, bo } = await setUp(client);
  provider.outage.on = true;
  skip(11 * HOUR_MS);
  await expect.poll(ann.status, SOON).toBe(200);
  skip(2 * HOUR_MS);
  expect((await ann.visit('/clusters')).url.pathname).toBe('/sign-in');

  provider.outage.on = false;
  accounts.bo.groups = [];
  skip(2 * MINUTE_MS);
  expect((await ann.visit('/clusters')).text).toBe('Ann');
  expect(await bo.status()).toBe(401);
});

test.each([
  ['ignores', { grant_types: ['authorization_code'] }],
  ['refuses', { scope: 'openid email profile groups' }],
])('where the provider %s offline access, the browser renews unseen', async (_, client) => {
  const { accounts, ann, bo } = await setUp(client);
  accounts.bo.groups = [];
  skip(HOUR_MS);
  expect([await ann.status(), await bo.status()]).toEqual([401, 401]);
  expect((await bo.visit('/clusters')).url.pathname).toBe('/sign-in');

  const tabs = await Promise.all(['/a?from=now-1h', '/b'].map((path) => ann.visit(path)));
  expect(tabs.map(({ url, text }) => [url.pathname + url.search, text])).toEqual([
    ['/a?from=now-1h', 'Ann'],
    ['/b', 'Ann'],
  ]);

  skip(HOUR_MS);
  for (const name of ann.jar.keys()) if (name.startsWith('_session')) ann.jar.delete(name);
  expect((await ann.visit('/b')).url.search).toBe('?next=%2Fb');
});

test('a new client secret ends no session, and rules that return revive none', async () => {
  const { oidc, start, ann } = await setUp();
  expect(await ann.status(await start({ ...oidc, clientSecret: 'rotated' }))).toBe(200);
  expect(await ann.status(await start({ ...oidc, groupsClaim: 'roles' }))).toBe(401);
  expect(await ann.status(await start(oidc))).toBe(401);
});

test('groups give a role and teams, which follow the config and the provider', async () => {
  const { accounts, oidc, start, provider } = await setUp();
  Object.assign(accounts, {
    cy: { name: 'Cy', groups: ['pay', 'find', 'sales'] },
    di: { name: 'Di', groups: ['audit'] },
    ed: { name: 'Ed', groups: ['sre', 'pay'] },
  });
  const teamGroups = ['pay', 'find'].map((group) => ({ team: `team-${group}`, group }));
  const settings = { ...oidc, viewers: { emails: [], domains: [], groups: ['audit'] }, teamGroups };
  const server = await start(settings);
  provider.register(`${server}/sign-in/callback`);
  const [cy, di, ed] = [openBrowser(server), openBrowser(server), openBrowser(server)];
  await Promise.all([cy.signIn('cy'), di.signIn('di'), ed.signIn('ed')]);
  const roleOf = async (browser, at = server) =>
    (await browser.request(`${at}/api/v1/x`)).headers.get('x-role');
  expect(await Promise.all([cy, di, ed].map((one) => roleOf(one)))).toEqual([
    'member team-pay team-find',
    'viewer',
    'operator team-pay',
  ]);
  const fewer = await start({ ...settings, teamGroups: teamGroups.slice(1) });
  expect(await roleOf(cy, fewer)).toBe('member team-find');
  expect(await roleOf(cy, await start({ ...settings, teamGroups: [] }))).toBeNull();

  accounts.ed.groups = ['pay'];
  skip(16 * MINUTE_MS);
  await expect.poll(() => roleOf(ed), SOON).toBeNull();
  await ed.visit('/clusters');
  expect(await roleOf(ed)).toBe('member team-pay');
});

test.each([
  ['https://accounts.google.com', [], { access_type: 'offline', prompt: 'consent' }],
  ['https://login.microsoftonline.com/a/v2.0', ['offline_access'], {}],
])('%s is asked for a refresh token in its own way', (issuer, offered, more) => {
  const { parameters } = wishesFor({ issuer, allow: { groups: [] } }, offered, { offline: true });
  expect(parameters).toEqual({ scope: ['openid email profile', ...offered].join(' '), ...more });
});

describe('a session by password or token', () => {
  const TOKEN = 'f'.repeat(32);
  const statusAt = async (server, headers) => (await send(server, '/api/v1/x', { headers })).status;

  const start = (auth, records = sessionRecords(database)) => gatedServer({ auth }, records);

  test.each([
    [PASSWORD, {}, { password: 'another one' }],
    [TOKEN, { password: null, tokens: [TOKEN] }, { password: null, tokens: ['other'] }],
  ])(
    'stays ended when its secret leaves the config and returns (%#)',
    async (secret, own, other) => {
      const cookie = cookieFrom(await postPassword(await start(signInWith(own)), secret));
      const withMore = { ...own, tokens: [TOKEN, 'added'] };
      expect(await statusAt(await start(signInWith(withMore)), cookie)).toBe(200);
      expect(await statusAt(await start(signInWith(other)), cookie)).toBe(401);
      const returned = await start(signInWith(own));
      expect(await statusAt(returned, cookie)).toBe(401);
      expect(await statusAt(returned, cookieFrom(await postPassword(returned, secret)))).toBe(200);
    },
  );

  test('stays ended when its file is rotated and back while the database is away', async () => {
    const [auth, records, outage] = [signInWith(), sessionRecords(database), { on: false }];
    const adopt = (prints) => (outage.on ? Promise.reject(new Error()) : records.adopt(prints));
    const server = await start(auth, { ...records, adopt });
    const cookie = cookieFrom(await postPassword(server, PASSWORD));
    const before = await records.terms();

    outage.on = true;
    auth.password = 'another one';
    expect(await statusAt(server, cookie)).toBe(401);
    expect((await postPassword(server, PASSWORD)).status).toBe(401);
    expect((await postPassword(server, 'another one')).status).toBe(303);
    auth.password = PASSWORD;
    expect(await statusAt(server, cookie)).toBe(401);

    outage.on = false;
    await expect.poll(() => records.terms(), SOON).not.toEqual(before);
    expect(await statusAt(await start(signInWith()), cookie)).toBe(401);
  });
});

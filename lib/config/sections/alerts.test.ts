import { expect, it } from 'vitest';
import { loadText, refusalOf } from '../testing/load-text';

const SECRET = 'T0/B0/s3cr3tpath';
const HOOK = `type: webhook, url: "https://hooks.example.com/${SECRET}"`;
const MAIL = 'type: email, from: b@example.com, to: a@example.com';
const load = (...routes) =>
  loadText(`alerts:\n${routes.map((keys) => `  - {${keys}}\n`).join('')}`);
const route = (keys) => load(keys).alerts[0];

it("reads the contract's webhook", () => {
  const { alerts, secrets } = loadText(
    'alerts:\n  - type: webhook\n    url: https://hooks.example.com/kafka\n    after: 2m\n',
  );
  expect(alerts).toMatchObject([
    { destination: { url: 'https://hooks.example.com/kafka' }, afterMs: 120_000, kinds: null },
  ]);
  expect(secrets).toContain('https://hooks.example.com/kafka');
});

it('takes filters as lists or with commas, and a wait of 0', () => {
  const keys = 'kinds: "Broker_Down, sight-lost", clients: [a*, b], clusters: prod, after: 0';
  expect(route(`${HOOK}, ${keys}, severity: CRITICAL`)).toMatchObject({
    kinds: ['broker-down', 'sight-lost'],
    clients: ['a*', 'b'],
    clusters: ['prod'],
    leastSeverity: 'critical',
    afterMs: 0,
  });
});

it("spells out a route's teams, and refuses what would miss or leak", () => {
  const withTeams = (...routes) =>
    loadText(
      `teams: [{name: payments, clients: a*}, {name: payroll, clients: b*}]\nalerts: [${routes.map((keys) => `{${HOOK}, ${keys}}`)}]`,
    );
  expect(withTeams('teams: pay*').alerts[0].teams).toEqual(['payments', 'payroll']);
  expect(refusalOf(() => withTeams('teams: payment'))).toMatch(/teams.*Did you mean "payments"/);
  expect(refusalOf(() => withTeams('teams: payments, review: {schedule: 0 9 * * 1}'))).toMatch(
    /review names every team/,
  );
  expect(refusalOf(() => withTeams('teams: payments', 'clients: b*'))).toMatch(/is for teams/);
});

it('names a route by its destination, whatever its place and filters', () => {
  const { name } = route(HOOK);
  const [other, moved] = load('type: webhook, url: http://other', `${HOOK}, after: 1h`).alerts;
  expect(moved.name).toBe(name);
  expect(other.name).not.toBe(name);
  expect(name).toMatch(/^webhook-[0-9a-f]{6}$/);
});

it('moves a login out of the URL and keeps every form of it secret', () => {
  const { alerts, secrets } = load('type: webhook, url: "https://me:p%40ssword@example.com/x"');
  const basic = btoa('me:p@ssword');
  expect(alerts[0].destination).toMatchObject({
    url: 'https://example.com/x',
    headers: { authorization: `Basic ${basic}` },
  });
  expect(secrets).toEqual(expect.arrayContaining(['p@ssword', basic]));
});

it.each([
  ['host: mail', { port: 587, security: 'optional' }],
  ['host: "mail:465"', { host: 'mail', port: 465, security: 'tls' }],
  ['host: mail, security: tls', { port: 465 }],
  ['host: mail, port: 25, username: u, password: p', { port: 25, security: 'starttls' }],
])('reads the mail server {%s}', (keys, expected) => {
  expect(route(`${MAIL}, smtp: {${keys}}`).destination.smtp).toMatchObject(expected);
});

it('splits recipients, but not inside a quoted name', () => {
  const to = `to: '"Kafka, on call" <k@example.com>; b@example.com'`;
  expect(route(`type: email, from: b@example.com, smtp: {host: m}, ${to}`).destination.to).toEqual([
    '"Kafka, on call" <k@example.com>',
    'b@example.com',
  ]);
});

it.each([
  ['type: slak', 'Did you mean slack?'],
  ['type: slack', 'alerts[0].url: This is missing'],
  [`type: slack, url: hooks.slack.com/${SECRET}`, 'starts with https://'],
  ['type: pagerduty', 'routingKey: This is missing'],
  [`${HOOK}, to: a@example.com`, 'to: This is not for webhook'],
  [`${HOOK}, aftr: 2m`, 'Did you mean after?'],
  [`${HOOK}, after: 120`, 'needs a unit'],
  [`${HOOK}, kinds: [broker-dwn]`, 'Did you mean broker-down?'],
  [`${HOOK}, kinds: [partition-skew]`, 'is an advisory'],
  [`${HOOK}, clients: []`, 'Leave it out'],
  [`${HOOK}, headers: {X-Key: "${SECRET}\\nX: y"}`, 'one line of ASCII'],
  [`${HOOK}, review: {schedule: weekly}`, 'is not a cron line'],
  [`${HOOK}, review: {schedule: "* * * * * *"}`, 'is not a cron line'],
  [`${HOOK}, review: {schedule: "0 9 30 2 *"}`, 'never comes'],
  [`${HOOK}, review: {schedule: "0 9 * * 1", timeZone: Mars}`, 'is not a time zone'],
  ['type: pagerduty, routingKey: k, review: {schedule: "0 9 * * 1"}', 'would page someone'],
  [`${MAIL}, smtp: {host: m, username: u}`, 'both a username and a password'],
  [`${MAIL}, smtp: {host: "smtp://u:${SECRET}@m"}`, 'is not a host'],
  ['type: email, from: b@example.com, to: oncall, smtp: {host: m}', 'not an email address'],
])('refuses {%s} without quoting a secret', (keys, problem) => {
  const message = refusalOf(() => load(keys));
  expect(message).toContain(problem);
  expect(message).not.toContain(SECRET);
});

it('refuses one name for two destinations', () => {
  expect(
    refusalOf(() => load(`name: a, ${HOOK}`, 'name: a, type: slack, url: http://x')),
  ).toContain('alerts[1].name');
});

it.each([
  ['100%sure', '100%sure'],
  ['p%40ssword', 'p@ssword'],
])("gives a proxy's password %s in a form that can be decoded", (written, meant) => {
  const { alerts, secrets } = load(`${HOOK}, proxy: "me:${written}@proxy:3128"`);
  expect(decodeURIComponent(new URL(alerts[0].destination.proxy).password)).toBe(meant);
  expect(secrets).toContain(meant);
});

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TestBed } from '@/e2e/process/support/test-bed';
import { bearer } from '@/lib/auth/testing/send';
import { MARKS } from './support/marked-history';
import { askForData } from './support/page-data';
import { ADDRESSES, pathOf } from './support/routes-on-disk';
import { leaksIn, pathsOf, serveMarked, TOKENS } from './support/team-walk';

// One team's client is throttled on broker 3, while the other's saturates broker 2.
const CLUSTER = 'throttled-and-saturated-strong';
const RANGE = 'from=now-1h';
const API = `/api/v1/clusters/${CLUSTER}`;
const READ = ADDRESSES.filter(({ methods }) => methods.includes('GET'));

const bed = new TestBed();
let server, paths, throttled, saturated;
/** The team of the throttled client, and the other one. */
const [ours, theirs] = ['red', 'blue'] as const;
const namesOf = (team) => server.names.get(CLUSTER).filter((name) => name.startsWith(MARKS[team]));
const silence = (who, what) => server.ask(who, `${API}/silences`, { duration: '1h', ...what });

beforeAll(async () => {
  server = await serveMarked(bed, [CLUSTER]);
  ({ paths } = await server.json('operator', '/openapi.json'));
  const { incidents } = await server.json('operator', `/clusters/${CLUSTER}/incidents?${RANGE}`);
  [throttled, saturated] = ['client-throttled', 'handler-saturated'].map((kind) =>
    incidents.find((one) => one.kind === kind),
  );
  expect(throttled.subject.clientId).toContain(MARKS[ours]);
  const text = `${MARKS[theirs]}-secret`;
  const written = await Promise.all([
    silence('operator', { broker: 2, reason: text }),
    silence('operator', { incidentId: saturated.id, reason: text }),
    server.ask('operator', `${API}/notes`, { text, incidentId: throttled.id }),
    server.ask(theirs, `${API}/notes`, { text }),
  ]);
  expect(written.map(({ status }) => status)).toEqual([201, 201, 201, 201]);
});
afterAll(() => bed.close());

test('an operator and a viewer find the marked names that the walk looks for', async () => {
  for (const who of ['operator', 'viewer']) {
    for (const path of [`/clusters/${CLUSTER}/topics`, `${API}/clients`, `${API}/silences`]) {
      expect(leaksIn((await server.ask(who, `${path}?${RANGE}`)).body, ours), path).not.toEqual([]);
    }
  }
});

test.each(READ)('$pattern shows a member no other name', async (address) => {
  const subjects = { cluster: CLUSTER, range: RANGE, incidents: [throttled.id, saturated.id] };
  for (const path of pathsOf(address, paths, {
    ...subjects,
    names: [throttled.subject.clientId],
  })) {
    const { status, body } = await server.ask(ours, path);
    expect([path, status < 500, leaksIn(body, ours)]).toEqual([path, true, []]);
  }
});

test('nor does the data of a page, as the browser asks for it on following a link', async () => {
  const path = `/clusters/${CLUSTER}?${RANGE}`;
  const { headers, body } = await askForData(server.url, path, bearer(TOKENS[ours]));
  expect(headers['content-type']).toContain('text/x-component');
  expect(body).toContain(throttled.subject.clientId);
  expect(leaksIn(body, ours)).toEqual([]);
});

test('nor does a tool of /mcp', async () => {
  const call = async (method, params) =>
    (await server.ask(ours, '/mcp', { jsonrpc: '2.0', id: 1, method, params })).body;
  const { tools } = JSON.parse(await call('tools/list', {})).result;
  const known = { cluster: CLUSTER, from: 'now-1h', id: saturated.id, signal: 'produceThrottleMs' };
  const replies = await Promise.all(
    tools.map(({ name, inputSchema: { properties } }) => {
      const given = Object.entries(known).filter(([key]) => key in properties);
      return call('tools/call', { name, arguments: Object.fromEntries(given) });
    }),
  );
  expect(replies.join()).toContain(throttled.subject.clientId);
  expect(leaksIn(replies.join(), ours)).toEqual([]);
});

test('another team’s name is answered as one that does not exist', async () => {
  const { to } = await server.json(ours, `/clusters/${CLUSTER}/triage`);
  const range = `from=${Date.parse(to) - 3_600_000}&to=${Date.parse(to) - 30_000}`;
  const asked = (name) => [
    ...['client', 'topic', 'group', 'team'].map((key) => `/triage?${key}=${name}&`),
    ...['/quotas/resolve?', '/quotas/what-if?key=producer_byte_rate&value=1024&'].map(
      (path) => `${path}client=${name}&`,
    ),
    ...['/groups', '/partitions', '/isr-events'].map((path) => `${path}?topic=${name}&`),
    `/topics/${name}/partitions?`,
    `/names?q=${name}&`,
  ];
  const repliesAbout = (name) =>
    Promise.all(
      asked(name).map(async (path) => {
        const { status, body } = await server.ask(theirs, API + path + range);
        return `${status} ${body}`.replaceAll(name, 'NAME');
      }),
    );
  for (const name of [
    throttled.subject.clientId,
    ...namesOf(ours).slice(-1),
    `${MARKS[ours]}-team`,
  ]) {
    expect(await repliesAbout(name)).toEqual(await repliesAbout(name.replace(/.$/, 'Q')));
  }
  for (const id of [throttled.id, 'made-up']) {
    expect((await server.ask(theirs, `${API}/incidents/${id}`)).status).toBe(404);
    expect((await silence(theirs, { incidentId: id })).status).toBe(404);
  }
});

test('a team’s verdict is about the team, whoever asks for it', async () => {
  const path = `/clusters/${CLUSTER}/triage?${RANGE}`;
  const [own, other, asked] = await Promise.all([
    server.json(ours, path),
    server.json(theirs, path),
    server.json('viewer', `${path}&team=${MARKS[ours]}-team`),
  ]);
  expect([own.verdict, asked.verdict, other.verdict]).toEqual(['throttled', 'throttled', 'slow']);
  const kindsFor = async (who) =>
    (await server.json(who, `/clusters/${CLUSTER}/incidents?${RANGE}`)).incidents.map(
      ({ kind }) => kind,
    );
  expect([await kindsFor(ours), await kindsFor(theirs)]).toEqual([
    ['client-throttled'],
    ['handler-saturated'],
  ]);
  expect(own.summary).toContain(throttled.subject.clientId);
  expect(other.summary).toContain(
    `saturated by more traffic, mostly from client “${MARKS[theirs]}`,
  );
  const flags = [
    '--url',
    server.url,
    '--name',
    CLUSTER,
    '--from',
    'now-1h',
    '--team',
    `${MARKS[ours]}-team`,
  ];
  const { stdout } = await bed.run(['triage', ...flags], {
    env: { BRAKELIGHT_TOKEN: TOKENS.operator },
  });
  expect([stdout.split('\n')[0], leaksIn(stdout, ours)]).toEqual([`${CLUSTER}: throttled`, []]);
});

describe('changes', () => {
  test('a team silences its own incident and no more, and it is recorded who did', async () => {
    const refused = [{ incidentId: null }, { broker: 1 }, { incidentId: saturated.id }];
    for (const what of refused) expect((await silence(ours, what)).status).toBe(403);
    const { id, by } = JSON.parse((await silence(ours, { incidentId: throttled.id })).body);
    expect(by).toBe(`token of ${MARKS[ours]}-team`);

    const end = async (who, which) =>
      (await server.ask(who, `${API}/silences/${which}`, undefined, 'DELETE')).status;
    const { silences } = await server.json(theirs, `/clusters/${CLUSTER}/silences`);
    expect(silences.map((one) => one.id)).not.toContain(id);
    expect([
      await end(ours, silences[0].id),
      await end(theirs, id),
      await end('viewer', id),
      await end(ours, id),
    ]).toEqual([403, 404, 403, 200]);
    expect((await server.ask('operator', `/clusters/${CLUSTER}/alerts`)).body).toMatch(
      /ended.{1,400} by token of/,
    );
  });

  test('a viewer makes none', async () => {
    const bodies = {
      silences: { incidentId: throttled.id, duration: '1h' },
      notes: { text: 'Deployed' },
    };
    const posted = ADDRESSES.filter(
      ({ methods, pattern }) => methods.includes('POST') && pattern !== '/mcp',
    );
    for (const address of posted.filter(({ pattern }) => !pattern.includes('unknown'))) {
      const body = bodies[address.pattern.split('/').at(-1)];
      expect(
        (await server.ask('viewer', pathOf(address, { name: CLUSTER }), body ?? {})).status,
        address.pattern,
      ).toBe(403);
    }
  });
});

import { beforeAll, expect, test, vi } from 'vitest';
import { watch, orders } from '@/lib/diagnosis/testing/watch';
import { succeeded } from '@/lib/model/outcome';
import { shareWithWeb } from '@/lib/store/shared-database';
import { batch, client, finding, node, T0 } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, DIAGNOSIS } from '@/lib/store/testing/both-databases';
import { GET as unknownRoute } from '../[[...unknown]]/route';
import { GET as restartCheck } from './clusters/[name]/brokers/[id]/restart-check/route';
import { GET as brokers } from './clusters/[name]/brokers/route';
import { GET as clients } from './clusters/[name]/clients/route';
import { GET as isrEvents } from './clusters/[name]/isr-events/route';
import { GET as names } from './clusters/[name]/names/route';
import { GET as partitions } from './clusters/[name]/partitions/route';
import { GET as triage } from './clusters/[name]/triage/route';
import { GET as clusters } from './clusters/route';

const STEP = 10_000;
const iso = (at) => new Date(at).toISOString();

function call(route, query = {}, name = 'prod') {
  const search = new URLSearchParams({ from: T0, to: T0 + 3 * STEP, ...query });
  return route(new Request(`http://localhost/api/nowhere?${search}`), {
    params: Promise.resolve({ name }),
  });
}
const get = async (...request) => (await call(...request)).json();

async function pages(route, key, query) {
  const { [key]: items, nextCursor } = await get(route, query);
  // A later page keeps the first one's range, whatever it is asked for.
  return nextCursor
    ? [
        items,
        ...(await pages(route, key, { ...query, from: 'now-1m', to: 'now', cursor: nextCursor })),
      ]
    : [items];
}

function poll(index) {
  const at = T0 + index * STEP;
  const state = {
    topic: 'orders',
    partition: 0,
    leader: 1,
    leaderEpoch: 0,
    replicas: [1, 2],
    isr: index % 2 ? [1] : [1, 2],
  };
  const limit = {
    at,
    entity: { clientId: 'checkout' },
    key: 'producer_byte_rate',
    before: null,
    after: 100,
    initial: true,
  };
  return batch(at, {
    admin: { failure: null, quotasRead: true },
    nodes: [
      node(1, {
        signals: {
          ...{ handlerIdle: 0.5, isrShrinks: index % 2, leaderCount: 5 - index },
          uptimeSeconds: index < 3 ? 9000 : 4,
        },
        clients: [client('=cmd', 900), client('checkout', 100, 40), client('..', 1, null)],
      }),
      node(2, { status: 'failed', failure: { code: 'refused', message: 'Refused.' } }),
    ],
    quotaChanges: index === 0 ? [limit] : [],
    changedPartitions: index === 0 ? [{ ...state, topic: 'audit' }, state] : [state],
    isrEvents:
      index === 0
        ? []
        : [{ ...state, at, kind: index % 2 ? 'shrink' : 'expand', brokers: [2], reason: null }],
    findings: [finding({ lastHeldAt: at })],
  });
}

describeOnBothDatabases('the API', (database) => {
  beforeAll(async () => {
    const { writer } = database();
    const id = await writer.registerCluster({
      name: 'prod',
      demo: false,
      bootstrap: ['kafka:9092'],
      diagnosis: DIAGNOSIS,
    });
    for (const index of [0, 1, 2, 3]) await writer.writePoll(id, poll(index));
    shareWithWeb(database());
  });

  test('lists clusters without their settings', async () => {
    const [cluster] = (await get(clusters)).clusters;
    expect(cluster).toMatchObject({ name: 'prod', lastPollAt: iso(T0 + 3 * STEP) });
    expect(cluster).not.toHaveProperty('bootstrap');
  });

  test('gives the verdict with its findings', async () => {
    expect(await get(triage, { client: 'checkout', user: '' })).toMatchObject({
      verdict: 'throttled',
      findings: [
        {
          kind: 'client-throttled',
          subject: { clientId: 'checkout' },
          since: iso(T0),
          until: null,
        },
      ],
      messageForTeam: expect.stringContaining('checkout'),
    });
  });

  test('a client whose throttle time was not read is not called unthrottled', async () => {
    const throttling = async (id) => (await get(clients, { client: id })).clients;
    expect(await throttling('..')).toMatchObject([{ throttled: null, throttledSeconds: null }]);
    expect(await throttling('=cmd')).toMatchObject([{ throttled: false, throttledSeconds: 0 }]);
  });

  test('an unread broker has nulls, not zeros', async () => {
    expect((await get(brokers)).brokers).toMatchObject([
      { id: 1, up: true, handlerIdle: 0.5, isrShrinks: 2, uptimeSeconds: 4, leaders: 2 },
      { id: 2, handlerIdle: null, isrShrinks: null, failure: 'Refused.', leaders: null },
    ]);
  });

  test('ranks the throttled client above a busier one, across pages', async () => {
    expect(await pages(clients, 'clients', { limit: 2 })).toMatchObject([
      [
        { clientId: 'checkout', throttled: true, peakThrottleMs: 40, bytesPerSec: 100, quota: 100 },
        { clientId: '=cmd', throttled: false, throttledSeconds: 0, quota: null },
      ],
      [{ clientId: '..' }],
    ]);
  });

  test('a CSV has the whole searched and sorted list, and no formula', async () => {
    const csv = await (
      await call(clients, { format: 'csv', q: 'c produce', sort: 'bytesPerSec', limit: 1 })
    ).text();
    expect(csv.split('\r\n').map((row) => row.split(',')[0])).toEqual([
      'clientId',
      '..',
      'checkout',
      "'=cmd",
      '',
    ]);
  });

  test('a CSV starts with a byte order mark only where that is asked for', async () => {
    const start = async (query) =>
      Buffer.from(await (await call(clients, { format: 'csv', ...query })).arrayBuffer()).toString(
        'utf8',
        0,
        11,
      );
    expect(await start({})).toBe('clientId,us');
    expect(await start({ bom: 'true' })).toBe('\ufeffclientId');
  });

  test('a search finds what the table shows, and the value behind it', async () => {
    expect((await get(partitions, { q: 'in-sync' })).partitions).toMatchObject([
      { name: 'audit-0' },
    ]);
    expect((await get(brokers, { q: 'no metrics' })).brokers).toMatchObject([{ id: 2 }]);
  });

  test('searches the latest ISR events, across pages', async () => {
    expect(await pages(isrEvents, 'events', { q: 'left', latest: 3, limit: 1 })).toMatchObject([
      [{ at: iso(T0 + 3 * STEP) }],
      [{ at: iso(T0 + STEP) }],
    ]);
  });

  test('pages through ISR events, oldest first', async () => {
    const found = await pages(isrEvents, 'events', { limit: 2, topic: 'orders', partition: 0 });
    expect(found.map((page) => page.map(({ kind }) => kind))).toEqual([
      ['shrink', 'expand'],
      ['shrink'],
    ]);
    expect(found[0][0]).toMatchObject({ at: iso(T0 + STEP), brokers: [2], isr: [1], leader: 1 });
  });

  test('partitions are as they were at the end of the range', async () => {
    const worst = async (to) => (await get(partitions, { to })).partitions[0];
    expect(await worst(T0 + 3 * STEP)).toMatchObject({
      name: 'orders-0',
      condition: 'under-replicated',
      shrinks: 2,
    });
    expect(await worst(T0 + 2 * STEP)).toMatchObject({
      name: 'orders-0',
      condition: 'in-sync',
      shrinks: 1,
    });
  });

  test('finds names of every kind, those that start with the text first', async () => {
    expect((await get(names, { q: 'O' })).names.map(({ name }) => name)).toEqual([
      'orders',
      'checkout',
    ]);
    expect((await get(names, { q: 'orders-0' })).names).toMatchObject([{ kind: 'partition' }]);
    expect((await get(names, { q: 'orders-1' })).names).toEqual([]);
  });

  test('takes a NUL in a name that Kafka would take it in', async () => {
    const asked = { client: 'a\0', user: 'b\0' };
    expect((await get(clients, { ...asked, q: '\0' })).clients).toEqual([]);
    expect((await get(triage, { ...asked, group: 'c\0' })).summary).toContain('a\\u0000');
  });

  test.each([
    [{ from: 'lunch' }, 'invalid-time', 'lunch'],
    [{ from: T0 + 9 * STEP }, 'invalid-range', 'is after'],
    [{ limit: 0 }, 'invalid-parameter', 'limit'],
    [{ sort: 'colour' }, 'invalid-parameter', 'sort'],
    [{ sort: 'a\0b' }, 'invalid-parameter', 'NUL'],
    [{ clinet: 'checkout' }, 'invalid-parameter', '“clinet”. Did you mean “client”?'],
    [{ client_id: 'checkout' }, 'invalid-parameter', 'Did you mean “client”?'],
    [{ zzz: '' }, 'invalid-parameter', 'are from, to, client, user'],
    [{ cursor: 'made-up' }, 'invalid-cursor', 'nextCursor'],
  ])('refuses %j, naming the cause', async (query, code, cause) => {
    const reply = await call(clients, query);
    expect(reply.status).toBe(400);
    expect(await reply.json()).toEqual({
      error: { code, message: expect.stringContaining(cause) },
    });
  });

  test('a route without parameters takes the range, and refuses another', async () => {
    expect((await call(clusters)).status).toBe(200);
    expect((await get(clusters, { form: 'now-1h' })).error.message).toContain('mean “from”');
  });

  test('tells of a bad range before a bad parameter', async () => {
    expect((await get(clients, { from: 'lunch', limit: 0 })).error.code).toBe('invalid-time');
  });

  test('refuses two values for one parameter', async () => {
    const ask = (search) =>
      triage(new Request(`http://localhost/?${search}`), {
        params: Promise.resolve({ name: 'prod' }),
      });
    expect((await (await ask('client=a&client=b')).json()).error.message).toContain('twice');
    expect((await ask('client=a&client=a')).status).toBe(200);
  });

  test.each([
    ' checkout ',
    '\u00a0checkout\u200b\n',
    '“checkout”',
    'client “checkout”,',
    '`checkout`',
  ])('%j names the client', async (pasted) => {
    expect((await get(clients, { client: pasted }, ' prod')).clients).toMatchObject([
      { clientId: 'checkout' },
    ]);
    expect((await get(names, { q: pasted })).names[0].name).toBe('checkout');
  });

  test('a name that really has spaces stays within reach, and User: names a user', async () => {
    const { writer } = database();
    const id = await writer.registerCluster({
      name: 'odd',
      demo: false,
      bootstrap: null,
      diagnosis: DIAGNOSIS,
    });
    const seen = [client('web', 1), client(' web ', 2), { ...client('cron', 3), user: 'alice' }];
    await writer.writePoll(id, batch(T0 + STEP, { nodes: [node(1, { clients: seen })] }));
    const idsOf = async (query) =>
      (await get(clients, query, 'odd')).clients.map(({ clientId }) => clientId);

    expect(await idsOf({ client: ' web ' })).toEqual([' web ']);
    expect(await idsOf({ client: '“ web ”' })).toEqual([' web ']);
    expect(await idsOf({ client: 'web ' })).toEqual(['web']);
    expect(await idsOf({ user: ' User:alice' })).toEqual(['cron']);
    expect(await idsOf({ client: 'User:alice' })).toEqual(['cron']);
    expect((await get(names, { q: 'User:alice' }, 'odd')).names).toMatchObject([
      { kind: 'user', name: 'alice' },
    ]);
  });

  test('the restart check goes by the last poll, while that is fresh', async ({
    onTestFinished,
  }) => {
    const { writer } = database();
    const cluster = { name: 'rolling', demo: false, bootstrap: ['kafka:9092'] };
    const clusterId = await writer.registerCluster({ ...cluster, diagnosis: DIAGNOSIS });
    const watched = watch({ quorum: succeeded({ state: 'zookeeper' }), partitions: orders(3) });
    for (const one of watched.batches) await writer.writePoll(clusterId, one);
    const ask = (id) =>
      restartCheck(new Request('http://localhost/'), {
        params: Promise.resolve({ name: 'rolling', id }),
      });

    const asOf = iso(watched.now());
    onTestFinished(() => vi.restoreAllMocks());
    const clock = vi.spyOn(Date, 'now').mockReturnValue(watched.now() + STEP);
    expect(await (await ask('2')).json()).toMatchObject({
      safe: false,
      asOf,
      reasons: expect.arrayContaining([
        expect.objectContaining({ kind: 'min-isr', topics: ['orders'] }),
      ]),
    });
    expect([(await ask('9')).status, (await ask('two')).status]).toEqual([404, 404]);
    clock.mockReturnValue(watched.now() + 60 * STEP);
    expect(await (await ask('2')).json()).toMatchObject({ safe: null, asOf });
  });

  test('an unknown cluster or route is a 404 that says what there is', async () => {
    const replies = [await call(brokers, {}, 'prd'), await call(unknownRoute)];
    expect(replies.map(({ status }) => status)).toEqual([404, 404]);
    expect((await replies[0].json()).error.message).toContain('“prod”');
    expect((await replies[1].json()).error.message).toContain('openapi.json');
  });

  test('a database that is down is a 503', async ({ onTestFinished }) => {
    const { reads } = database().connection;
    const refuse = () => Promise.reject(new Error('down'));
    onTestFinished(() => vi.restoreAllMocks());
    vi.spyOn(reads, 'inTurn').mockImplementation(refuse);
    vi.spyOn(reads, 'ready').mockResolvedValue(false);
    expect((await call(brokers)).status).toBe(503);
  });
});

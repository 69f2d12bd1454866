import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { client, orders, watch } from '@/lib/diagnosis/testing/watch';
import { addNote, deleteNote } from '@/lib/queries/notes';
import { asMemberOf, operator } from '@/lib/queries/scope';
import { loadTriage } from '@/lib/queries/triage';
import { shareWithWeb } from '@/lib/store/shared-database';
import { DIAGNOSIS } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { GET as capacity } from './capacity/route';
import { GET as incident } from './clusters/[name]/incidents/[id]/route';
import { DELETE as removeNote } from './clusters/[name]/notes/[id]/route';
import { GET as notes, POST as postNote } from './clusters/[name]/notes/route';
import { GET as incidents } from './incidents/route';
import { GET as names } from './names/route';
import { GET as overview } from './overview/route';
import { GET as triage } from './triage/route';

const QUOTAS = [{ entity: { clientId: null }, key: 'producer_byte_rate', value: 1e6 }];
const withClient = (id, more) => {
  const reading = { clients: [client(id, more)] };
  return { quotas: QUOTAS, 1: reading, 2: reading, 3: reading };
};
const CLUSTERS = {
  calm: watch(withClient('shop')).poll(6),
  silent: null,
  throttling: watch(withClient('pay-api')).poll(6, withClient('pay-api', { throttleMs: 300 })),
  unreadable: watch(withClient('shop')).poll(6, { partitions: orders(3) }),
  writing: watch(withClient('shop')).poll(6, {
    1: { handlerIdle: 0.02, clients: [client('shop')] },
  }),
};
const NOW = CLUSTERS.calm.now();

const call = (route, query = {}, { id, body, name = 'throttling' } = {}) =>
  route(
    new Request(
      `http://localhost/?${new URLSearchParams(query)}`,
      body && { method: 'POST', body },
    ),
    { params: Promise.resolve({ name, id }) },
  );
const get = async (...request) => (await call(...request)).json();
const post = (note) => call(postNote, {}, { body: JSON.stringify(note) });

let place, database;

beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
  const { writer, connection } = database;
  for (const [name, watched] of Object.entries(CLUSTERS)) {
    const id = await writer.registerCluster({
      name,
      demo: false,
      bootstrap: ['k:9092'],
      diagnosis: DIAGNOSIS,
    });
    for (const one of watched?.batches ?? []) await writer.writePoll(id, one);
    for (const table of name === 'unreadable' ? ['coverage', 'incidents'] : []) {
      await connection.writes.run(`UPDATE ${table} SET document = '{' WHERE cluster_id = $1`, [id]);
    }
  }
  shareWithWeb(database);
  vi.spyOn(Date, 'now').mockReturnValue(NOW);
  vi.spyOn(console, 'error').mockReturnValue();
});

afterAll(async () => {
  vi.restoreAllMocks();
  await database.close();
  await place.remove();
});

const verdicts = ({ clusters }) => clusters.map(({ cluster, verdict }) => `${cluster} ${verdict}`);
const WORST_FIRST = [
  'writing slow',
  'throttling throttled',
  'unreadable unknown',
  'silent unknown',
  'calm healthy',
];

test('triage has the most urgent first, and a cluster without data is never calm', async () => {
  const reply = await get(triage);
  expect([reply.verdict, ...verdicts(reply)]).toEqual(['both', ...WORST_FIRST]);
});

test('a cluster that has not seen the client does not outrank those that have', async () => {
  const { clusters } = await get(triage, { client: ' “shop” ' });
  expect(clusters.slice(-2)).toMatchObject([
    { cluster: 'calm', verdict: 'healthy', aside: null },
    { cluster: 'throttling', aside: 'name-not-seen' },
  ]);
});

test('the table has each cluster’s figures, and no zero for what was not measured', async () => {
  const reply = await get(overview);
  expect(verdicts(reply)).toEqual(WORST_FIRST);
  const unknown = { openIncidents: null, bytesInPerSec: null, dayVerdict: 'unknown' };
  expect(reply.clusters).toMatchObject([
    { openIncidents: 1, bytesInPerSec: 3e6, limit: { resource: 'handlers', broker: 1 } },
    { openIncidents: 1 },
    unknown,
    { ...unknown, limit: null },
    { openIncidents: 0 },
  ]);
});

test.each([
  ['incidents', incidents, ['throttling', 'writing']],
  ['clusters', capacity, ['calm', 'silent', 'throttling', 'writing']],
])(
  '%s name the cluster that could not be read, in JSON and in CSV',
  async (list, route, others) => {
    const reply = await get(route);
    expect(reply[list].map(({ cluster }) => cluster).sort()).toEqual(others);
    expect(reply.unread).toMatchObject([{ cluster: 'unreadable' }]);
    expect(await (await call(route, { format: 'csv' })).text()).toMatch(
      /unreadable,.*failed to read/,
    );
  },
);

test('a name is found in any cluster, and in the preferred one first', async () => {
  expect((await get(names, { q: 'pay' })).names).toMatchObject([
    { cluster: 'throttling', name: 'pay-api' },
  ]);
  expect((await get(names, { q: 'shop', prefer: 'writing' })).names[0].cluster).toBe('writing');
});

test('a note is on the timelines, as text, until it is deleted', async () => {
  const { id } = (await get(incidents, { q: 'pay-api' })).incidents[0];
  const text = '<b>Deploy</b> | 4.12';
  const made = await (await post({ text, at: 'now-30s' })).json();
  await post({ text: 'Paged', incidentId: id, at: NOW + 3_000_000 });
  const { changes } = (await get(triage)).clusters[1];
  expect(changes).toEqual([{ at: made.at, kind: 'note', summary: text }]);
  const postMortem = await (await call(incident, { format: 'markdown' }, { id })).text();
  expect(postMortem).toMatch(
    /\| Note \| \\<b\\>Deploy\\<\/b\\> \\\| 4\.12 \|\n\|.*\| Note \| Paged \|/,
  );
  expect(postMortem).toContain('Hurt: client “pay-api” for 50 s.');

  expect((await call(removeNote, {}, { id: made.id, name: 'calm' })).status).toBe(404);
  expect((await call(removeNote, {}, { id: made.id })).status).toBe(200);
  expect((await get(notes)).notes).toEqual([]);
  expect((await get(notes, { incident: id })).notes).toMatchObject([{ text: 'Paged', by: null }]);
});

test.each([
  [{}, 400, 'text: Expected'],
  [{ text: ' \n' }, 400, 'cannot be empty'],
  [{ text: 'x'.repeat(2001) }, 400, 'at most 2,000 characters'],
  [{ text: 'a\u001b[2J' }, 400, 'control characters'],
  [{ text: 'a', at: 1_798_000_000 }, 400, 'add three zeros'],
  [{ text: 'a', at: '2999-01-01T00:00:00Z' }, 400, 'more than an hour ahead'],
  [{ text: 'a', incidentId: 'i9' }, 404, 'no incident “i9”'],
  [{ text: 'a', by: 'someone' }, 400, 'by'],
])('a bad note is refused: %#', async (note, status, cause) => {
  const reply = await post(note);
  expect([reply.status, (await reply.json()).error.message]).toEqual([
    status,
    expect.stringContaining(cause),
  ]);
});

test('a member has only the notes whose writer saw no more than they do, and a viewer writes none', async () => {
  const teams = ['a', 'b'].map((name) => ({
    name,
    clients: [],
    users: [],
    topics: [],
    consumerGroups: [],
  }));
  const cluster = await database.store.cluster('calm');
  const whole = {
    ...operator(database.store, teams),
    cluster,
    range: { from: NOW - 60_000, to: NOW },
  };
  const [a, b, both] = [['a'], ['b'], ['a', 'b']].map((names) => asMemberOf(whole, names));
  const made = {};
  for (const [text, writer] of Object.entries({ whole, a, b, both })) {
    made[text] = await addNote(writer, { at: NOW, text, incidentId: null });
  }
  const seenBy = async (viewer) =>
    (await loadTriage(viewer, {})).changes.map(({ summary }) => summary).sort();
  expect(await seenBy(a)).toEqual(['a']);
  expect(await seenBy(both)).toEqual(['a', 'b', 'both']);
  expect(await seenBy(whole)).toHaveLength(4);
  await expect(deleteNote(a, made.b.id)).rejects.toMatchObject({ code: 'unknown-note' });
  const viewer = { ...whole, role: 'viewer' };
  await expect(deleteNote(viewer, made.a.id)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(addNote(viewer, made.a)).rejects.toMatchObject({ code: 'forbidden' });
});

test('a cluster that went out of sight after its trouble ended has no count of open incidents', async () => {
  const { writer } = database;
  const watched = watch(withClient('pay-api'))
    .poll(6, withClient('pay-api', { throttleMs: 300 }))
    .poll(15)
    .poll(6, { 1: 'unread', 2: 'unread', 3: 'unread', admin: 'dead' });
  const cluster = { name: 'lost', demo: false, bootstrap: ['k:9092'], diagnosis: DIAGNOSIS };
  const id = await writer.registerCluster(cluster);
  for (const batch of watched.batches) await writer.writePoll(id, batch);
  const { clusters } = await get(overview, { to: watched.now() });
  expect(clusters.find((row) => row.cluster === 'lost')).toMatchObject({
    verdict: 'throttled',
    openIncidents: null,
  });
});

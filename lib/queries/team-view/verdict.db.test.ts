import { afterAll, beforeAll, expect, test } from 'vitest';
import { client, watch } from '@/lib/diagnosis/testing/watch';
import { newCluster } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { plainText } from '@/lib/text/plain-text';
import { loadFleetTriage } from '../fleet/triage';
import { loadIncidents } from '../incidents';
import { asTeam, operator } from '../scope';
import { loadTriage } from '../triage';
import { questionFor, readTypedName } from '../typed-name';

const QUOTAS = [{ entity: { clientId: null }, key: 'producer_byte_rate', value: 1e6 }];
const meter = (topic, bytesInPerSec) => ({ topic, bytesInPerSec, bytesOutPerSec: 0 });
const topics = [meter('orders', 1e6), meter('audit', 100)];
const writing = (throttleMs) => ({
  quotas: QUOTAS,
  1: { topics, clients: [client('secret-writer', { throttleMs }), client('pay-api')] },
  2: { clients: [client('pay-api'), client('orders')] },
  3: { clients: [client('pay-api')] },
});
const watched = watch(writing(0)).poll(6, writing(300));
const range = { from: watched.now() - 50_000, to: watched.now() };
const team = (name, owns) => ({
  ...{ name, clients: [], users: [], topics: [], consumerGroups: [] },
  ...owns,
});

let place, database, cluster;
beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
  const id = await newCluster(database);
  for (const batch of watched.batches) await database.writer.writePoll(id, batch);
  [cluster] = await database.store.clusters();
});
afterAll(async () => {
  await database?.close();
  await place?.remove();
});

const memberOf = (owns, ...others) =>
  asTeam(
    { ...operator(database.store, [team('ours', owns), ...others]), cluster, range, now: range.to },
    'ours',
  );

test.each([
  [{ topics: ['orders'] }, 'unknown'],
  [{ topics: ['audit'] }, 'healthy'],
  [{ topics: ['orders'], clients: ['pay-*'] }, 'healthy'],
  [{ clients: ['pay-*'] }, 'healthy'],
  [{ users: ['pay'] }, 'unknown'],
])('while an unowned client is throttled, a team with %j is %s', async (owns, verdict) => {
  const answer = await loadTriage(memberOf(owns), {});
  expect(answer.verdict).toBe(verdict);
  expect(JSON.stringify(answer)).not.toContain('secret');
});

test('a team that has only topics is told of the doubt, and gets no incident for it', async () => {
  const member = memberOf({ topics: ['orders'] });
  const { summary, findings } = await loadTriage(member, {});
  expect(plainText(summary)).toMatch(/An unowned client is being throttled.* includes team “ours”/);
  expect(findings).toMatchObject([{ possible: true, incidentId: null }]);
  expect(await loadIncidents(member)).toEqual([]);
});

test('another team’s throttled client casts no doubt', async () => {
  const member = memberOf({ topics: ['orders'] }, team('theirs', { clients: ['secret-*'] }));
  expect((await loadTriage(member, {})).verdict).toBe('healthy');
});

test('a name that is not the team’s is not just called unseen', async () => {
  const { summary } = await loadTriage(memberOf({ clients: ['pay-*'] }), { topic: 'orders' });
  expect(plainText(summary)).toContain('holds only the names that the config gives the team');
});

test('across clusters, a team that was not seen is not called a name', async () => {
  const time = { from: `${range.from}`, to: `${range.to}` };
  const { summary } = await loadFleetTriage(memberOf({ clients: ['absent'] }), time);
  expect(summary).toContain('Nothing of the team’s was seen in');
});

test.each([
  ['pay-api', [{ client: 'pay-api' }]],
  [' “pay-api” ', [{ client: 'pay-api' }]],
  ['orders', [{ client: 'orders' }, { topic: 'orders' }]],
  ['topic “orders”', [{ topic: 'orders' }]],
  ['nobody', []],
])('the typed name %j was seen as %j', async (text, seen) => {
  const readings = await readTypedName({ ...operator(database.store, []), cluster, range }, text);
  expect(readings.seen).toEqual(seen);
  expect(questionFor(text, readings)).toEqual(seen[0] ?? { client: text });
});

test('a typed name tells a member nothing of other teams’ names', async () => {
  const member = memberOf({ clients: ['pay-*'] });
  for (const text of ['secret-writer', 'secret-writr', 'orders'])
    expect(await readTypedName(member, text)).toEqual({ seen: [], similar: [] });
});

import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time-range';
import { batch, client, node, T0 } from '@/lib/store/testing/batches';
import { newCluster } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { loadFit } from './quota-fit';
import { loadQuotaPlan } from './quota-plan';
import { asTeam, operator } from './scope';
import { loadTeamUsage, loadUnowned } from './team-usage';

const team = (name, owns) => ({
  name,
  clients: [],
  users: [],
  topics: [],
  consumerGroups: [],
  ...owns,
});
const TEAMS = [
  team('pay', { clients: ['pay-*'] }),
  team('idle', { clients: ['idle-*'] }),
  team('by-user', { users: ['ann'] }),
];

let place, database;
beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
});
afterAll(async () => {
  await database?.close();
  await place?.remove();
});

/** Twelve polls of 10 s. "pay-a" is throttled in polls 1 to 4 on both brokers, and "pay-b" in 4 to 6. */
async function recorded(more = []) {
  const { store, writer } = database;
  const id = await newCluster(database);
  for (let poll = 1; poll <= 12; poll++) {
    const delay = (from, to) => (poll >= from && poll <= to ? 100 : 0);
    const clients = [
      client('pay-a', 100, delay(1, 4)),
      client('pay-b', 10, delay(4, 6)),
      client('stray', 1),
    ];
    const topics = [
      {
        topic: '__consumer_offsets',
        bytesInPerSec: 5,
        bytesOutPerSec: 0,
        messagesInPerSec: 1,
        batchesPerSec: 1,
      },
    ];
    const nodes = [1, 2].map((id) =>
      node(id, { clients, topics, signals: { bytesInPerSec: 111 } }),
    );
    await writer.writePoll(id, batch(T0 + poll * 10_000, { nodes: [...nodes, ...more] }));
  }
  const cluster = (await store.clusters()).find((each) => each.id === id);
  return { ...operator(store, TEAMS), cluster, range: { from: T0, to: T0 + 3 * MINUTE_MS } };
}

test('bytes add up, throttled time counts once, and what was not measured is null', async () => {
  const scope = await recorded();
  const expected = [
    { name: 'pay', bytesIn: 26_400, bytesOut: null, throttledSeconds: 60, clients: 2 },
    { name: 'idle', bytesIn: 0, throttledSeconds: 0 },
    { name: 'by-user', bytesIn: null, throttledSeconds: null },
    { name: null, bytesIn: 240, throttledSeconds: 0, topicBytesIn: null },
  ];
  expect((await loadTeamUsage(scope)).rows).toMatchObject(expected);
  const month = { from: T0 - 30 * DAY_MS, to: scope.range.to };
  expect((await loadTeamUsage({ ...scope, range: month })).rows).toMatchObject(expected);
  expect(await loadUnowned(scope)).toMatchObject([{ kind: 'client', name: 'stray' }]);

  const { rows } = await loadTeamUsage(scope);
  for (const [index, { name }] of TEAMS.entries()) {
    const own = { ...rows[index], measuredSeconds: 120 };
    expect((await loadTeamUsage(asTeam(scope, name))).rows).toEqual([own]);
  }
  const member = asTeam(scope, 'pay');
  for (const refused of [loadUnowned, loadQuotaPlan, loadFit])
    await expect(refused(member, {})).rejects.toMatchObject({ code: 'forbidden' });
});

test('no total leaves out a broker that was not measured', async () => {
  const failure = { code: 'refused', message: 'Refused.' };
  const { rows } = await loadTeamUsage(await recorded([node(3, { status: 'failed', failure })]));
  expect(rows[0]).toMatchObject({ bytesIn: null, throttledSeconds: 60 });
  expect(rows[1]).toMatchObject({ bytesIn: null, throttledSeconds: null });
});

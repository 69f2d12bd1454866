import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';
import { reviewCsv } from '@/lib/review/csv';
import { reviewMarkdown } from '@/lib/review/markdown';
import { batch, client, node, T0 } from '@/lib/store/testing/batches';
import { newCluster } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { importHistory } from '@/lib/store/writes/import-history';
import { plainText } from '@/lib/text/plain-text';
import { loadReview } from './review';
import { operator } from './scope';

const GIB = 2 ** 30;
const START = T0 - 14 * DAY_MS;
const TEAMS = [
  { name: 'pay', clients: ['pay-*'], users: [], topics: ['pay-*'], consumerGroups: [] },
];
const TOPICS = { 'pay-old': [50, 50], 'pay-new': [1, 9], logs: [20, 21], 'other-volume': [90, 99] };

/** Whether each client is throttled, last week and this week. Null is not measured, and undefined gone after a day. */
const CLIENTS = {
  'pay-fixed': [50, 0],
  'pay-still': [50, 50],
  fresh: [0, 50],
  unmeasured: [50, null],
  vanished: [50, undefined],
};

function pollAt(at) {
  const week = Number(at >= T0 - 7 * DAY_MS);
  const isBusy = new Date(at).getUTCHours() === 12;
  const clients = Object.entries(CLIENTS)
    .filter(([, throttled]) => throttled[week] !== undefined || (week && at < T0 - 6 * DAY_MS))
    .map(([id, throttled]) => client(id, 1, throttled[week] && (isBusy ? throttled[week] : 0)));
  // Broker 1's CPU is relieved. Broker 2's handlers are no longer measured.
  const signals = [{ cpuShare: week ? 0.2 : 0.9 }, { handlerIdle: week ? null : 0.1 }];
  const volume = (path, gib) => ({
    brokerId: 1,
    path,
    usedBytes: gib * GIB,
    totalBytes: 100 * GIB,
  });
  return batch(at, {
    nodes: [1, 2].map((id) => node(id, { seconds: 3600, signals: signals[id - 1], clients })),
    volumeRound: {
      seconds: 3600,
      volumes: [volume('/a', week ? 90 : 40), volume('/b', 10)],
      contents: null,
    },
  });
}

let place, database, reviewAt, review;

beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
  const { store, writer } = database;
  const id = await newCluster(database);
  const polls = Array.from({ length: 14 * 24 }, (_, hour) => pollAt(START + hour * HOUR_MS));
  await importHistory(database, id, { polls, fiveMinutesFrom: T0, end: T0 });
  const sizes = (day) =>
    Object.entries(TOPICS).map(([topic, gib]) => ({ topic, sizeBytes: [gib[day] * GIB] }));
  const first = batch(START, {
    nodes: [node(1), node(2)],
    admin: { failure: null, quotasRead: true },
    quotaChanges: [
      {
        at: START,
        entity: { clientId: null },
        key: 'producer_byte_rate',
        before: null,
        after: 100,
      },
    ],
    changedPartitions: Object.keys(TOPICS).map((topic) => ({
      ...{ topic, partition: 0, leader: 1, leaderEpoch: 0, replicas: [1, 2], isr: [1, 2] },
    })),
    partitionSizes: sizes(0),
  });
  Object.assign(first.judgement.coverage, {
    until: T0,
    made: [{ kind: 'client-throttled', brokers: [] }],
  });
  await writer.writePoll(id, first);
  const last = { ...pollAt(T0), partitionSizes: sizes(1) };
  last.volumeRound.contents = [
    { brokerId: 1, path: '/a', partitions: ['pay-old-0', 'pay-new-0', 'logs-0'] },
    { brokerId: 1, path: '/b', partitions: ['other-volume-0'] },
  ];
  await writer.writePoll(id, last);
  const [cluster] = await store.clusters();
  reviewAt = (to) => loadReview({ ...operator(store, TEAMS), cluster }, { to, zone: 'UTC' });
  review = await reviewAt(T0);
});

afterAll(async () => {
  await database.close();
  await place.remove();
});

const standings = (actions) =>
  Object.fromEntries(
    actions.map(({ concerns: [{ client, resource }], status, team }) => [
      client?.clientId ?? resource,
      team ? `${status} for ${team}` : status,
    ]),
  );

test('an action is new or still open, and a team’s or the operators’', () => {
  expect(standings(review.actions)).toEqual({
    disk: 'new',
    'pay-still': 'still-open for pay',
    fresh: 'new',
  });
});

test('one that has gone is done only where that was measured', () => {
  expect(standings(review.earlierActions)).toEqual({
    cpu: 'done',
    handlers: 'unknown',
    'pay-fixed': 'done for pay',
    unmeasured: 'unknown',
    vanished: 'unknown',
  });
  expect(review.sinceLastWeek).toBe(
    'Since last week: 2 new, 1 still open, 2 done and 3 that cannot be told.',
  );
});

test('nothing is new in a first week, and nothing done in one that was not measured', async () => {
  const [first, blind] = [await reviewAt(T0 - 7 * DAY_MS), await reviewAt(T0 + 7.5 * DAY_MS)];
  expect(first.sinceLastWeek).toContain('no review of last week');
  for (const actions of [first.actions, blind.earlierActions]) {
    expect(new Set(actions.map(({ status }) => status))).toEqual(new Set(['unknown']));
  }
});

test('a disk’s action names what lies on that volume, by size and by growth', () => {
  const [{ summary, filledBy }] = review.actions;
  expect(plainText(summary)).toContain(
    'On that volume of broker 1, the largest are topic “pay-old” (team pay) and topic “logs”; topic “pay-new” (team pay) grew most.',
  );
  expect(filledBy.teams).toMatchObject([
    { team: 'pay', bytes: 59 * GIB, growthBytes: 8 * GIB },
    { team: null, bytes: 21 * GIB, growthBytes: GIB },
  ]);
});

test('both files say how each action stands, and whose it is', () => {
  expect(reviewMarkdown(review)).toMatch(
    /Still open; for team pay\..*- Done; for the operators\./s,
  );
  expect(reviewCsv(review)).toMatch(
    /action 1,status,new.*action 1,owner,operators.*earlierActions,.*,status,done/s,
  );
});

import { range as upTo } from 'es-toolkit';
import { beforeAll, expect, test } from 'vitest';
import { SIGNALS } from '@/lib/model/signals';
import { batch, node, T0 } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, newCluster } from '@/lib/store/testing/both-databases';
import { operator } from './scope';
import { loadSeries } from './series';

const client = (clientId, throttleMs, user = null) => ({
  quotaType: 'produce',
  clientId,
  user,
  usage: 900,
  throttleMs,
  grouped: false,
});
const ORDERS = {
  topic: 'orders',
  bytesInPerSec: 800,
  bytesOutPerSec: 0,
  messagesInPerSec: 40,
  batchesPerSec: 4,
};
const OFFSETS = {
  seconds: 10,
  partitionRates: [{ topic: 'orders', seconds: 10, recordsPerSec: [40, null] }],
  groupLag: [
    {
      groupId: 'billing',
      topic: 'orders',
      lagRecords: [70],
      lagSeconds: [7],
      consumedPerSec: [10],
    },
  ],
};
const PARTITIONS = upTo(3).map((partition) => ({
  topic: 'orders',
  partition,
  leader: 1,
  leaderEpoch: 0,
  replicas: [1],
  isr: [1],
}));
const QUOTA = {
  at: T0,
  entity: { clientId: 'checkout' },
  key: 'producer_byte_rate',
  before: null,
  after: 1000,
  initial: true,
};

describeOnBothDatabases('series', (database) => {
  let scope;
  beforeAll(async () => {
    const { store, writer } = database();
    const id = await newCluster(database());
    const nodes = (throttleMs) => [
      node(1, {
        signals: { handlerIdle: 0.5 },
        clients: [client('checkout', throttleMs), client('rdkafka', 0, 'alice')],
        topics: [ORDERS],
      }),
      node(2, {
        signals: { handlerIdle: 0.25 },
        clients: upTo(600).map((n) => client(`job-${n}`, 0)),
      }),
    ];
    const admin = { failure: null, quotasRead: true };
    await writer.writePoll(
      id,
      batch(T0, {
        admin,
        nodes: nodes(250),
        offsets: OFFSETS,
        volumeRound: {
          seconds: 10,
          volumes: [{ brokerId: 1, path: '/data', usedBytes: 5, totalBytes: 9 }],
        },
        changedPartitions: PARTITIONS,
        quotaChanges: [QUOTA],
      }),
    );
    await writer.writePoll(id, batch(T0 + 20_000, { admin, nodes: nodes(0) }));
    const cluster = (await store.clusters()).find((each) => each.id === id);
    scope = { ...operator(store), cluster, range: { from: T0, to: T0 + 20_000 } };
  });

  test('a step without a sample is null', async () => {
    expect(await loadSeries(scope, 'handlerIdle', { broker: 2 })).toEqual({
      stepSeconds: 10,
      series: [
        {
          labels: { broker: '2' },
          unit: 'share',
          points: [
            [T0, 0.25],
            [T0 + 10_000, null],
            [T0 + 20_000, 0.25],
          ],
        },
      ],
      omittedSeries: 0,
    });
  });

  test.each([
    [
      'produceThrottleMs',
      { client: 'checkout' },
      [[{ client: 'checkout', broker: '1' }, 250, null, 0]],
    ],
    [
      'produceUsage',
      { user: 'alice' },
      [[{ client: 'rdkafka', user: 'alice', broker: '1' }, 900, null, 900]],
    ],
    ['produceLimit', { client: 'checkout' }, [[{ client: 'checkout' }, 1000, 1000, 1000]]],
    ['volumeUsedBytes', { broker: 1 }, [[{ broker: '1', path: '/data' }, 5, null]]],
    ['fetchUsage', { client: 'checkout' }, []],
    [
      'topicRecordsPerBatch',
      { topic: 'orders' },
      [[{ topic: 'orders', broker: '1' }, 10, null, 10]],
    ],
    [
      'partitionRecordsPerSec',
      { topic: 'orders' },
      [
        [{ topic: 'orders', partition: '0' }, 40, null, null],
        [{ topic: 'orders', partition: '1' }, null, null, null],
        [{ topic: 'orders', partition: '2' }, 0, null, null],
      ],
    ],
    ['lagRecords', { group: 'billing' }, [[{ group: 'billing', topic: 'orders' }, 70, null, null]]],
    ['lagRecords', { group: 'nobody' }, []],
  ])('%s of %j', async (signal, filter, expected) => {
    const { series } = await loadSeries(scope, signal, filter);
    expect(
      series.map(({ labels, points }) => [labels, ...points.map(([, value]) => value)]),
    ).toEqual(expected);
  });

  test('too many series are counted, and the throttled client is among those given', async () => {
    const { series, omittedSeries } = await loadSeries(scope, 'produceThrottleMs', {});
    expect([series.length, omittedSeries, series[0].labels.client]).toEqual([500, 102, 'checkout']);
  });

  test.each([
    ['handlerIdel', {}, 'Did you mean handlerIdle?'],
    ['constructor', {}, 'There is no signal named'],
    ['handlerIdle', { client: 'checkout' }, 'takes broker and statistic, and not client'],
    ['bytesInPerSec', { topic: 'orders' }, 'Did you mean topicBytesInPerSec?'],
    ['lagSeconds', { topic: 'orders' }, 'needs group'],
  ])('%s of %j is refused', async (signal, filter, message) => {
    await expect(loadSeries(scope, signal, filter)).rejects.toThrow(message);
  });
});

test('no two signals share a name', () => {
  expect(new Set(SIGNALS.map(({ name }) => name)).size).toBe(SIGNALS.length);
});

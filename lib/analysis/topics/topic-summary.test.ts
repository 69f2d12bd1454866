import { expect, it } from 'vitest';
import { DEFAULT_THRESHOLDS } from '@/lib/causes/causes';
import { meter, topicWith } from './testing/topics';
import { shareOut, summariseTopics } from './topic-summary';

const summarise = (meters, produceRequests = [], facts = {}) =>
  summariseTopics({
    leaders: new Map(),
    rates: [],
    meters,
    produceRequestsPerSec: new Map(produceRequests),
    thresholds: DEFAULT_THRESHOLDS,
    ...facts,
  });

it('measures skew over the partitions that take records, and counts the others', () => {
  expect(topicWith('t', [20, 50, 40, 90])).toMatchObject({
    skewed: true,
    skew: { ratio: 4.5, hotPartition: 3, emptyPartitions: 0 },
  });
  expect(topicWith('t', [100, 100, 0])).toMatchObject({
    skewed: true,
    skew: { ratio: 1, emptyPartitions: 1 },
  });
  expect(topicWith('t', [100, 0]).skew.ratio).toBeNull();
});

it('calls nothing skewed that is even, thin, internal, brief or partly unread', () => {
  const topics = [
    topicWith('t', [100, 200]),
    topicWith('t', [1, 20]),
    topicWith('__t', [1, 900]),
    topicWith('t', [10, 50], 1),
    topicWith('t', [null, 900, 1]),
  ];
  expect(topics.map(({ skewed }) => skewed)).toEqual([false, false, false, false, false]);
  expect(topics.map(({ notSkewedBecause }) => notSkewedBecause)).toEqual([
    expect.stringMatching(/over 2 times the lightest, and here it takes 2 times/),
    expect.stringMatching(/grew by 21 records a second, and skew is judged only from \d+/),
    expect.stringContaining('Kafka’s own topics'),
    expect.stringMatching(/only 60 records on 2 partitions.*by chance/),
    expect.stringContaining('1 of 3 partitions were not read'),
  ]);
});

it('counts a broker for the time that it was there, whether or not it was read', () => {
  const meters = [meter('t', 1, 50), { ...meter('t', 2, 100), seconds: 450 }];
  const withAway = (seconds) => {
    const presence = { polledSeconds: 900, awaySeconds: new Map([[2, seconds]]) };
    return summarise(meters, [], { presence })[0].recordsPerSec;
  };
  expect([0, 450, 900].map(withAway)).toEqual([150, 100, 100]);
});

it('takes a grown topic’s rate from the whole range, and its skew from since it grew', () => {
  const rates = (recordsPerSec) => ({ topic: 't', seconds: 900, recordsPerSec });
  const facts = { rates: [rates([90, 10])], ratesSinceGrowth: new Map([['t', rates([70, 70])]]) };
  expect(summarise([], [], facts)).toMatchObject([{ recordsPerSec: 100, skew: { ratio: 1 } }]);
});

it('shares a topic’s rate out among its partitions, unless one is unknown', () => {
  expect(shareOut(40, [3, 1, 0])).toEqual([30, 10, 0]);
  expect(shareOut(40, [3, null])).toEqual([3, null]);
  expect(shareOut(40, [0, 0])).toEqual([null, null]);
});

it("ranks by requests, sharing out each broker's by batches", () => {
  const topics = summarise([meter('bulk', 1, 9000, 100), meter('chatty', 1, 300, 300)], [[1, 200]]);
  expect(topics).toMatchObject([
    {
      name: 'chatty',
      requestsPerSec: 150,
      recordsPerBatch: 1,
      bytesPerBatch: 1000,
      smallBatches: true,
    },
    { name: 'bulk', requestsPerSec: 50, recordsPerBatch: 90, smallBatches: false },
  ]);
});

it('withholds a total that would leave out a broker', () => {
  const [topic] = summarise([meter('t', 1, 100), { ...meter('t', 2, 100), batchesPerSec: null }]);
  expect(topic).toMatchObject({ recordsPerSec: 200, requestsPerSec: null, recordsPerBatch: null });
});

it('withholds the totals of a topic with an unread leader, and counts its records by offsets', () => {
  const facts = {
    leaders: new Map([['t', [1, 2]]]),
    rates: [{ topic: 't', seconds: 60, recordsPerSec: [100, 150] }],
  };
  const withBrokerTwo = (requests) => summarise([meter('t', 1, 100)], [[2, requests]], facts)[0];
  expect(withBrokerTwo(null)).toMatchObject({
    recordsPerSec: 250,
    bytesInPerSec: null,
    requestsPerSec: null,
    recordsPerBatch: 10,
  });
  expect(withBrokerTwo(0)).toMatchObject({ bytesInPerSec: 100_000 });
});

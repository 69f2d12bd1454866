import { expect, test } from 'vitest';
import { admin, fromBroker, observing, reading, slowRound, START } from '../testing/polls';

const idle = (share) => reading('handlerIdleNanos', share);

/** Broker 1's samples from polls ten seconds apart, each with these rates. */
function sampled(polls, { readings = [], parts = {}, dropped = [] } = {}) {
  const { node } = observing();
  return polls.map((oneMinuteRates, index) =>
    node(index * 10, readings, parts, { oneMinuteRates, dropped }),
  );
}
const twice = (rates, more) => sampled([rates, rates], more)[1];

const combined = (kafkaVersion) => ({
  admin: admin({ live: [1], kafkaVersion }),
  slowAdmin: slowRound({ brokerConfigs: fromBroker({ 'process.roles': 'broker,controller' }) }),
});

test('a one-minute rate stands in for the counter of a broker and of a topic', () => {
  const sample = twice([
    idle(0.8),
    reading('bytesIn', 5000),
    reading('bytesIn', 4000, { topic: 'orders' }),
    reading('bytesOut', 1e-40),
  ]);
  expect(sample).toMatchObject({
    signals: { handlerIdle: 0.8, bytesInPerSec: 5000, bytesOutPerSec: 0 },
    topics: [{ topic: 'orders', bytesInPerSec: 4000 }],
    oneMinuteRates: ['handlerIdleNanos', 'bytesIn', 'bytesOut'],
  });
});

test.each([
  ['3.9+', 1.05, 0.05],
  ['3.9+', 1.97, 0.97],
  ['4.3+', 0.52, 0.04],
])('a combined node of Kafka %s that reads %d is %d idle', (version, rate, share) => {
  const { signals } = twice([idle(rate)], { parts: combined(version) });
  expect(signals.handlerIdle).toBeCloseTo(share);
});

test("half idle proves nothing where a controller's pool may share the meter", () => {
  const readings = [reading('activeController', 1)];
  expect(twice([idle(0.52)], { readings }).signals.handlerIdle).toBeNull();
  expect(twice([idle(0.1)], { readings }).signals.handlerIdle).toBeCloseTo(0.1);
  expect(twice([idle(0.52)]).signals.handlerIdle).toBeCloseTo(0.52);
});

test('a broker that has just started is not saturated', () => {
  expect(twice([idle(0)]).signals.handlerIdle).toBeNull();
  const readings = [reading('startTimeMillis', START)];
  expect(twice([idle(0.2)], { readings }).signals.handlerIdle).toBeNull();
});

test('a shrink is counted once, and not again while its average fades', () => {
  const faded = (seconds) => 0.016 * Math.exp(-seconds / 60);
  const rates = [0, faded(0), faded(10), faded(15), faded(30) + 0.032, faded(40) + 0.027];
  const samples = sampled(rates.map((rate) => [reading('isrShrinks', rate)]));
  expect(samples.map(({ signals }) => signals.isrShrinks)).toEqual([null, 1, 0, 0, 2, 0]);
});

test("a lifetime mean does not pass for an interval's", () => {
  const readings = [reading('logFlushMean', 3)];
  expect(twice([reading('logFlushCount', 2)], { readings }).signals).toMatchObject({
    logFlushesPerSec: 2,
    logFlushMeanMs: null,
  });
});

test('a page whose idle rate never moves is frozen', () => {
  const samples = sampled(Array(18).fill([idle(0.9)]));
  expect(samples[10].failure).toBeNull();
  expect(samples[17].failure).toMatchObject({ code: 'frozen' });
});

test('percentiles without a count are read while traffic or their own movement shows requests', () => {
  const p99 = (ms) => [reading('requestTimeP99', ms, { request: 'Produce', phase: 'Total' })];
  const under = (perSec) => twice([reading('bytesIn', perSec)], { readings: p99(7) });
  expect(under(100).signals.produceTotalP99Ms).toBe(7);
  expect(under(0).signals.produceTotalP99Ms).toBeNull();

  const { node } = observing();
  const seen = [7, 7, 8, 8].map((ms, index) => node(index * 10, p99(ms)).signals.produceTotalP99Ms);
  expect(seen).toEqual([null, null, 8, 8]);
});

import { expect, test } from 'vitest';
import { brokerInCommon, departuresByBroker } from './departures';

const left = (broker, leader, { count = 1, wasAway = false, lastAt = 0 } = {}) => ({
  broker,
  leader,
  wasAway,
  count,
  firstAt: 0,
  lastAt,
});

test('blames the follower, though the counters rise on its leaders', () => {
  const all = [left(3, 1, { count: 2 }), left(3, 2, { lastAt: 9 }), left(2, 1)];
  expect(brokerInCommon(all)).toEqual({ broker: 3, role: 'follower', departures: 3, of: 4 });
  expect(departuresByBroker(all)[0]).toEqual({
    broker: 3,
    departures: 3,
    leaders: [1, 2],
    lastAt: 9,
  });
});

test('blames the leader when all its followers drop out', () => {
  expect(brokerInCommon([left(2, 1), left(3, 1)])).toMatchObject({ broker: 1, role: 'leader' });
});

test('a restart does not drown out a flapping replica', () => {
  const restart = left(1, 2, { count: 4, wasAway: true });
  expect(brokerInCommon([restart, left(3, 2)])).toMatchObject({ broker: 3 });
  expect(brokerInCommon([restart])).toMatchObject({ broker: 1 });
});

test('blames nobody for scattered departures', () => {
  expect(brokerInCommon([left(1, 2), left(2, 3), left(3, 1)])).toBeNull();
});

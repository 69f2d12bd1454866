import { expect, test } from 'vitest';
import { brokerInCommon, departuresByBroker } from './departures';

const left = (broker, leader, { partition = 0, reason = null, at = 0 } = {}) => ({
  kind: 'shrink',
  topic: 't',
  partition,
  brokers: [broker],
  leader,
  reason,
  at,
});

test('blames the follower, though the counters rise on its leaders', () => {
  const events = [left(3, 1), left(3, 2, { partition: 1, at: 9 }), left(3, 1), left(2, 1)];
  expect(brokerInCommon(events)).toEqual({ broker: 3, role: 'follower', departures: 3, of: 4 });
  expect(departuresByBroker(events)[0]).toEqual({
    broker: 3,
    departures: 3,
    whileAway: 0,
    partitions: 2,
    leaders: [1, 2],
    lastAt: 9,
  });
});

test('blames the leader when all its followers drop out', () => {
  expect(brokerInCommon([left(2, 1), left(3, 1)])).toMatchObject({ broker: 1, role: 'leader' });
});

test('a restart does not drown out a flapping replica', () => {
  const restart = [0, 1, 2, 3].map((partition) => left(1, 2, { partition, reason: 'broker-away' }));
  expect(brokerInCommon([...restart, left(3, 2)])).toMatchObject({ broker: 3 });
  expect(brokerInCommon(restart)).toMatchObject({ broker: 1 });
});

test('blames nobody for scattered departures or a reassignment', () => {
  expect(brokerInCommon([left(1, 2), left(2, 3), left(3, 1)])).toBeNull();
  expect(departuresByBroker([left(1, 2, { reason: 'reassignment' })])).toEqual([]);
});

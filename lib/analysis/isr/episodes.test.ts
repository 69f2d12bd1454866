import { expect, test } from 'vitest';
import { replicaLanes, unobservedSpans } from './episodes';

const RANGE = { from: 100, to: 200 };
const state = (at, leader, isr, replicas = [1, 2, 3]) => ({
  at,
  leader,
  isr,
  replicas,
  topic: 't',
  partition: 0,
  leaderEpoch: 0,
});
const laneOf = (broker, states) =>
  replicaLanes(states, RANGE)
    .find((lane) => lane.broker === broker)
    .episodes.map(({ role, from, to }) => `${role} ${from}-${to}`);

test('shows which replica left when, and who led', () => {
  const states = [
    state(0, 1, [1, 2, 3]),
    state(120, 1, [1, 2]),
    state(150, 2, [1, 2]),
    state(170, 2, [1, 2, 3]),
  ];
  expect(laneOf(3, states)).toEqual(['in-sync 100-120', 'out 120-170', 'in-sync 170-200']);
  expect(laneOf(1, states)).toEqual(['leader 100-150', 'in-sync 150-200']);
  expect(replicaLanes(states, RANGE)[2].episodes[1]).toMatchObject({ since: 120, leader: 1 });
});

test('a replica that left before the range is out from its start', () => {
  expect(replicaLanes([state(40, 1, [1, 2])], RANGE)[2].episodes).toEqual([
    { role: 'out', from: 100, to: 200, since: 40, leader: 1 },
  ]);
});

test('a lane exists only while its broker holds a replica', () => {
  const states = [state(130, 1, [1, 2], [1, 2]), state(150, 1, [1, 3], [1, 3])];
  expect(laneOf(2, states)).toEqual(['in-sync 130-150']);
  expect(laneOf(3, states)).toEqual(['in-sync 150-200']);
});

test('no replica of an offline partition is in sync', () => {
  expect(laneOf(1, [state(0, null, [1])])).toEqual(['out 100-200']);
});

test('time without metadata is a gap, but a late poll is not', () => {
  const run = (since, until, brokers = []) => ({
    since,
    until,
    intervalMs: 2,
    made: [{ kind: 'isr-flapping', brokers }],
  });
  expect(
    unobservedSpans([run(110, 130), run(133, 140), run(142, 160, [1]), run(162, 198)], RANGE),
  ).toEqual([
    { from: 100, to: 110 },
    { from: 140, to: 162 },
  ]);
  expect(unobservedSpans([], RANGE)).toEqual([RANGE]);
});

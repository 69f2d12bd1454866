import { expect, it } from 'vitest';
import { nextThrottleState } from './throttle-activity';

/** Each step is a poll ten seconds on: `throttle-time`, and usage as a share of the limit. */
function activity(steps, more = {}) {
  let state = null;
  return steps.map(([throttleMs, usage], index) => {
    const reading = {
      quotaType: 'produce',
      monotonicMs: index * 10_000,
      throttleMs,
      usage,
      limit: 1,
      watched: true,
    };
    state = nextThrottleState(state, { ...reading, ...more });
    return Number(state.active);
  });
}

it('takes NaN and zero as calm, and any other delay as throttling', () => {
  expect(
    activity([
      [null, 1],
      [0, 1],
      [0.001, 1],
    ]),
  ).toEqual([0, 0, 1]);
});

it('does not count the minute for which the figure lingers, nor its move when a sample expires', () => {
  const steps = [
    [40, 1],
    [45, 1],
    [45, 0.1],
    [45, 0],
    [52, 0],
    [52, 0],
    [null, 0],
  ];
  expect(activity(steps)).toEqual([1, 1, 0, 0, 0, 0, 0]);
});

it('counts a client that is pinned at a constant 1000 ms', () => {
  const steps = Array(12).fill([1000, 1.4]);
  expect(activity(steps, { quotaType: 'request' })).toEqual(Array(12).fill(1));
  expect(activity(steps, { quotaType: 'request', limit: null })).toEqual(Array(12).fill(1));
});

it('follows a pinned client whose limit is not known until it stops, though its usage varies', () => {
  const steps = [3, 1.4, 1.6, 1.3, 0.01].map((usage) => [1000, usage]);
  expect(activity(steps, { quotaType: 'request', limit: null })).toEqual([1, 1, 1, 1, 0]);
});

it('counts the whole of one long delay', () => {
  expect(
    activity([
      [25_000, 3],
      [25_000, 0.5],
      [25_000, 0],
      [25_000, 0],
    ]),
  ).toEqual([1, 1, 1, 0]);
});

it('counts a consumer whose throttled fetches are left out of its byte rate', () => {
  expect(
    activity(
      [
        [300, 0.2],
        [320, 0.1],
        [310, 0.1],
      ],
      { quotaType: 'fetch' },
    ),
  ).toEqual([1, 1, 1]);
});

it('does not count an afterglow that is there at the first reading', () => {
  expect(
    activity(
      [
        [40, 0.01],
        [40, 0],
      ],
      { watched: false },
    ),
  ).toEqual([0, 0]);
});

import { expect, test } from 'vitest';
import { withoutFarLimits } from './chart-line';

const drawnLimit = (usage, chosen = []) =>
  withoutFarLimits(
    [
      { label: 'Broker 1', values: usage },
      { label: 'Limit', kind: 'limit', values: [10_000, 5, null] },
    ],
    chosen,
  )[1].values;

test('a generous limit that was lowered does not flatten the usage under the new one', () => {
  expect(drawnLimit([1, 5, 5])).toEqual([null, 5, null]);
});

test('it is drawn whole once it is chosen, or where nothing was used', () => {
  expect(drawnLimit([1, 5, 5], ['Limit'])).toEqual([10_000, 5, null]);
  expect(drawnLimit([0, 0, null])).toEqual([10_000, 5, null]);
});

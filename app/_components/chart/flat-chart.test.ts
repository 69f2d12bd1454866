import { expect, test } from 'vitest';
import { flatLevel } from './flat-chart';

const idle = { unit: 'share', bad: 'low', threshold: { value: 0.3 } };
const amount = { foldsFlat: 'at-any-level' };

test.each([
  ['no errors', [[0, null, 0]], {}, '0'],
  ['idle threads', [[0.98, 1]], idle, '98% to 100%'],
  ['a steady amount', [[40], [40]], amount, '40'],
  ['nothing measured', [[null, null]], {}, null],
  ['partitions that stay under-replicated', [[12, 12]], {}, null],
  ['threads that stay busy', [[0.02, 0.02]], idle, null],
  ['threads that stay near the threshold', [[0.33, 0.33]], idle, null],
  ['a consumer that reads nothing', [[0, 0]], { bad: 'low' }, null],
  ['steady brokers that differ', [[40], [10]], amount, null],
  ['the chart that a finding rests on', [[0, 0]], { foldsFlat: 'never' }, null],
])('%s', (_, values, chart, level) => {
  const lines = values.map((each) => ({ values: each }));
  expect(flatLevel({ unit: 'count', lines, ...chart })).toBe(level);
});

test('a spike that the means hide is not flat', () => {
  const lines = [{ values: [40, 40], extremes: [40, 900] }];
  expect(flatLevel({ unit: 'count', lines, ...amount })).toBeNull();
});

import { expect, test } from 'vitest';
import { quotaWindow } from './quota-settings';
import { MIB, PRODUCE } from './testing/quota-builders';
import { summariseWhatIf, whatIfCaveats } from './what-if-text';

const passed = {
  label: 'client “a”',
  members: [],
  assumption: null,
  peakUsage: 3 * MIB,
  throttled: false,
  wasThrottled: false,
  replay: null,
};

test.each([
  [[], /^Cannot tell/],
  [[passed], /no one would have been throttled/],
  [[{ ...passed, wasThrottled: true }], /may still be throttled/],
  [[{ ...passed, throttled: true }], /“a” would have been throttled/],
  [[{ ...passed, throttled: true, assumption: 'One user.' }], /“a” could have been throttled/],
])('the summary claims no more than is known: %#', (results, summary) => {
  expect(summariseWhatIf(PRODUCE, MIB, results)).toMatch(summary);
});

test('it warns of rolled-up history, and of the pause that a much lower limit brings', () => {
  const results = [{ ...passed, throttled: true }];
  const caveats = (stepMs: number) =>
    whatIfCaveats({
      key: PRODUCE,
      value: MIB,
      results,
      window: quotaWindow([], PRODUCE),
      stepMs,
    }).join();
  expect(caveats(300_000)).toMatch(/estimate.*steps of 5 min.*for about 22 s/);
  expect(caveats(10_000)).not.toMatch(/steps of/);
});

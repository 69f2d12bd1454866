import { expect, test } from 'vitest';
import { formatTally, NOTHING, reconcile, total } from './tally';

const fine = { passed: 3, failed: 0, skipped: 1 };

test('a runner that crashes or runs nothing is a failure', () => {
  expect(reconcile(fine, true)).toEqual(fine);
  expect(reconcile(fine, false).failed).toBe(1);
  expect(reconcile(NOTHING, true).failed).toBe(1);
  expect(reconcile({ ...fine, failed: 4 }, false).failed).toBe(4);
});

test('under CI a skip is a failure', () => {
  expect(formatTally(total([fine, fine], { skipsFail: false }))).toBe(
    '6 passed, 0 failed, 2 skipped',
  );
  expect(formatTally(total([fine, fine], { skipsFail: true }))).toBe('6 passed, 2 failed');
});

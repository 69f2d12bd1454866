import { expect, test } from 'vitest';
import { burstSeconds, describeBurst, formatBurstAllowance } from './burst';
import { quotaWindow } from './quota-settings';
import { MIB, PRODUCE } from './testing/quota-builders';

const settings = (samples: number, seconds: number) => ({
  'quota.window.num': `${samples}`,
  'quota.window.size.seconds': `${seconds}`,
});
const usual = quotaWindow([settings(11, 1)], PRODUCE);

test('at 5 MiB/s, 47 MiB passes and larger bursts wait in steps', () => {
  expect([47, 95, 143].map((size) => burstSeconds(size * MIB, 5 * MIB, usual))).toEqual([
    0, 12, 24,
  ]);
  expect(describeBurst(47 * MIB, 5 * MIB, usual)).toMatch(/without delay/);
  expect(describeBurst(53 * MIB, 5 * MIB, usual)).toMatch(/at the edge/);
  expect(describeBurst(95 * MIB, 5 * MIB, usual)).toMatch(/about 12 s/);
});

test('a very large burst runs at the limit', () => {
  expect(burstSeconds(50_000 * MIB, 5 * MIB, usual) / 10_000).toBeCloseTo(1, 2);
});

test('the allowance follows the shortest window of any broker', () => {
  const window = quotaWindow([settings(11, 1), settings(3, 2)], PRODUCE);
  expect(window).toMatchObject({ varies: true, assumed: false });
  expect(formatBurstAllowance(PRODUCE, 5 * MIB, window)).toBe('20 MiB to 30 MiB');
});

test('unread settings are marked as assumed, and mutations have their own window', () => {
  expect(quotaWindow([{}], PRODUCE)).toMatchObject({ samples: 11, assumed: true });
  expect(quotaWindow([settings(3, 2)], 'controller_mutation_rate').assumed).toBe(true);
});

import { expect, test } from 'vitest';
import { wasOverBefore } from './timing';

test.each([
  ['broker-down', { beganAfter: 80_000 }, 80, true],
  ['broker-down', { beganAfter: 80_000 }, 82, false],
  ['under-replicated', {}, 40, true],
  ['under-replicated', {}, 98, false],
  ['under-min-isr', {}, 40, true],
  ['gc-pressure', {}, 60, true],
  ['gc-pressure', {}, 80, false],
  ['isr-flapping', {}, 10, false],
])('%s %j, seen from second 100, and an effect last seen at %i', (kind, known, last, isOver) => {
  const cause = { kind, since: 100_000, ...known };
  expect(wasOverBefore(cause, { since: 0, lastHeldAt: last * 1000 }, 2000)).toBe(isOver);
});

import { expect, test } from 'vitest';
import { countNumbers } from './count-numbers';

test('counts numbers of any length, past empty lists', () => {
  expect(Object.fromEntries(countNumbers(',0,1001,,10,0'))).toEqual({ 0: 2, 10: 1, 1001: 1 });
  expect(countNumbers('').size).toBe(0);
});

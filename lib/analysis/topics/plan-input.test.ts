import { expect, it } from 'vitest';
import { plannedPartitions, producerSettings } from './plan-input';

it('takes numbers as people type them, and suggests what is left empty', () => {
  expect(producerSettings({ lingerMs: ' 0 ', batchBytes: '131,072', producers: '' })).toEqual({
    lingerMs: 0,
    batchBytes: 131_072,
    producers: 1,
  });
  expect(plannedPartitions({}, 6)).toBe(12);
});

it.each(['1,5', '2.5', '-1', '1e3', 'many', '60001'])(
  'refuses a linger.ms of %s by name',
  (lingerMs) => {
    expect(() => producerSettings({ lingerMs })).toThrow(
      `linger.ms must be a whole number from 0 to 60,000, not “${lingerMs}”.`,
    );
  },
);

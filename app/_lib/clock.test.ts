import { expect, test } from 'vitest';
import { formatSpan, formatZone, timeTicks } from './clock';

const span = (from, to) => ({ from: Date.parse(from), to: Date.parse(to) });

test('ticks fall on round times of the reader’s clock, and midnight shows its date', () => {
  const ticks = timeTicks(span('2030-01-01T16:10Z', '2030-01-01T20:10Z'), 'Asia/Kolkata', 4);
  expect([...ticks.values()]).toEqual(['22:00', '23:00', '2 Jan', '01:00']);
});

test('daily ticks stay on midnight when the clocks change', () => {
  const ticks = timeTicks(span('2030-03-29T12:00Z', '2030-04-02T12:00Z'), 'Europe/Berlin', 4);
  expect(ticks.get(Date.parse('2030-03-30T23:00Z'))).toBe('31 Mar');
  expect(ticks.get(Date.parse('2030-03-31T22:00Z'))).toBe('1 Apr');
});

test('a span names its second day only if it has one', () => {
  const range = span('2030-01-01T22:00Z', '2030-01-01T23:30Z');
  expect(formatSpan(range, 'UTC')).toBe('1 Jan 22:00:00 – 23:30:00');
  expect(formatSpan(range, 'Europe/Berlin')).toBe('1 Jan 23:00:00 – 2 Jan 00:30:00');
  expect(formatZone(range.to, 'America/St_Johns')).toBe('UTC−03:30');
});

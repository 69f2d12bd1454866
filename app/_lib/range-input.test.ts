import { expect, test } from 'vitest';
import { isLive, parseTypedTime, rangeAround, typedRange, zoomedOut } from './range-input';

const BERLIN = 'Europe/Berlin';
const NOW = Date.parse('2030-07-10T07:00:00Z');

test.each([
  ['03:10', '2030-07-10T01:10:00Z'],
  [' Last night 3:10 ', '2030-07-10T01:10:00Z'],
  ['last night at 11:30 pm', '2030-07-09T21:30:00Z'],
  ['23:30', '2030-07-09T21:30:00Z'],
  ['yesterday 03:10', '2030-07-09T01:10:00Z'],
  ['12:05am', '2030-07-09T22:05:00Z'],
  ['2030-01-31 08:00', '2030-01-31T07:00:00Z'],
  ['2030-01-31T08:00Z', '2030-01-31T08:00:00Z'],
  ['now-2h', '2030-07-10T05:00:00Z'],
])('at 09:00 in Berlin, %j is %s', (typed, moment) => {
  expect(parseTypedTime(typed, NOW, BERLIN)).toBe(Date.parse(moment));
});

test.each(['', 'teatime', '25:00', '2030-02-30 08:00'])('%j is refused with examples', (typed) => {
  expect(() => parseTypedTime(typed, NOW, BERLIN)).toThrow(/is not a time\. Try 03:10/);
});

test('a range around a moment stops at the present', () => {
  expect(rangeAround('03:10', NOW, 'UTC')).toEqual({
    from: '2030-07-10T02:55:00Z',
    to: '2030-07-10T03:25:00Z',
  });
  expect(rangeAround('06:55', NOW, 'UTC').to).toBe('2030-07-10T07:00:00Z');
});

test('a typed range keeps its relative end and must run forwards', () => {
  expect(typedRange({ from: '08:00', to: 'now' }, NOW, BERLIN)).toEqual({
    from: '2030-07-10T06:00:00Z',
    to: 'now',
  });
  expect(() => typedRange({ from: '08:00', to: '07:00' }, NOW, BERLIN)).toThrow(/is after/);
});

test('zooming out doubles the range without passing the present', () => {
  expect(zoomedOut({ from: 100_000, to: 200_000 }, 900_000)).toEqual({ from: 50_000, to: 250_000 });
  expect(zoomedOut({ from: 200_000, to: 300_000 }, 310_000)).toEqual({
    from: 110_000,
    to: 310_000,
  });
});

test('only a range that ends relative to now is live', () => {
  expect([undefined, '', 'now-5m', '2030-07-10T06:00:00Z'].map(isLive)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

import { describe, expect, it } from 'vitest';
import { InputError } from './input-error';
import { parseDurationMs, parseTimeRange } from './time-range';

const now = Date.parse('2030-01-31T12:00:00Z');

describe('parseTimeRange', () => {
  it('defaults to the 15 minutes that end at `to`', () => {
    expect(parseTimeRange({}, now)).toEqual({ from: now - 900_000, to: now });
    expect(parseTimeRange({ from: '', to: 'now-1h' }, now)).toEqual({
      from: now - 4_500_000,
      to: now - 3_600_000,
    });
  });

  it.each([
    ['now', '12:00:00'],
    ['now-90s', '11:58:30'],
    [' now-1h30m ', '10:30:00'],
    [String(now - 1000), '11:59:59'],
    ['2030-01-31', '00:00:00'],
    ['2030-01-31T08:15', '08:15:00'],
    ['2030-01-31 08:15:30.250z', '08:15:30.250'],
    ['2030-01-31T08:15:00+02:00', '06:15:00'],
    ['2030-01-31T08:15:00 02:00', '06:15:00'],
    ['2030-01-31T01:00:00-0530', '06:30:00'],
  ])('reads %s', (from, time) => {
    expect(parseTimeRange({ from }, now).from).toBe(Date.parse(`2030-01-31T${time}Z`));
  });

  it.each([
    [{ from: 'yesterday' }, 'from="yesterday" is not a time'],
    [{ from: 'now-15' }, 'is not a time'],
    [{ from: 'now-1M' }, 'is not a time'],
    [{ to: '2029-02-30' }, 'to="2029-02-30" is not a time'],
    [{ to: '2029-02-03T25:00Z' }, 'is not a time'],
    [{ from: '1896091200' }, 'add three zeros'],
    [{ to: '9'.repeat(400) }, 'outside the years'],
    [{ from: 'now', to: 'now-1m' }, 'is after to'],
    [{ from: 'now-401d' }, 'spans 401 days; the most is 400'],
  ])('refuses %j', (input, message) => {
    expect(() => parseTimeRange(input, now)).toThrow(InputError);
    expect(() => parseTimeRange(input, now)).toThrow(message);
  });
});

it('reads a duration only when all of the text is one', () => {
  expect(['500ms', '1.5 h', '10', '10sec', ''].map(parseDurationMs)).toEqual([
    500,
    5_400_000,
    null,
    null,
    null,
  ]);
});

import { describe, expect, it } from 'vitest';
import { InputError } from './input-error';
import { parseRangeAndMoment, parseTime, parseTimeRange } from './typed-time';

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
    [{ from: '08:00', to: '07:00' }, 'is after to'],
    [{ from: '3' }, 'write 3:00'],
    [{ from: 'now-401d' }, 'spans 401 days; the most is 400'],
  ])('refuses %j', (input, message) => {
    expect(() => parseTimeRange(input, now)).toThrow(InputError);
    expect(() => parseTimeRange(input, now)).toThrow(message);
  });
});

const at = (iso) => Date.parse(`${iso}Z`);

describe('at noon UTC on Thursday 31 January 2030', () => {
  it.each([
    ['3am', '2030-01-31T03:00'],
    ['3 A.M.', '2030-01-31T03:00'],
    ['12am', '2030-01-31T00:00'],
    ['noon', '2030-01-31T12:00'],
    ['3:10\u202fpm', '2030-01-30T15:10'],
    ['03:10', '2030-01-31T03:10'],
    ['3.10', '2030-01-31T03:10'],
    ['12:00:01', '2030-01-30T12:00:01'],
    ['\u00a003:10\u00a0UTC.', '2030-01-31T03:10'],
    ['03:10Z', '2030-01-31T03:10'],
    ['03:10 UTC+05:30', '2030-01-30T21:40'],
    ['03:10 UTC 05:30', '2030-01-30T21:40'],
    ['03:10 UTC−05:00', '2030-01-31T08:10'],
    ['3am yesterday', '2030-01-30T03:00'],
    ['today 23:00', '2030-01-31T23:00'],
    ['last night at 11:30', '2030-01-30T23:30'],
    ['Thursday 13:00', '2030-01-24T13:00'],
    ['29 Dec 14:10:52', '2029-12-29T14:10:52'],
    ['31 Jan 11:59', '2030-01-31T11:59'],
    ['Jan 5, 2029 3pm', '2029-01-05T15:00'],
    ['29 February', '2028-02-29T00:00'],
    ['2026-12-29 14:10:52 UTC', '2026-12-29T14:10:52'],
    ['Tue Dec 29 14:10:52 UTC 2026', '2026-12-29T14:10:52'],
    ['Tue 29 Dec 14:10:52 GMT 2026', '2026-12-29T14:10:52'],
    ['Tue Dec  1 14:10:52 2026 -0500', '2026-12-01T19:10:52'],
    ['Tue, 29 Dec 2026 14:10:52 +0100', '2026-12-29T13:10:52'],
    ['2026-12-29 3:10', '2026-12-29T03:10'],
    ['Tue 29 Dec 2026 14:10, Europe/Berlin', '2026-12-29T13:10'],
  ])('%j is %s', (typed, moment) => {
    expect(parseTime(typed, now)).toBe(at(moment));
  });

  it.each([
    '13pm',
    '3:60',
    '30 Feb',
    '03:10 CET',
    '03:10 UTC 2026',
    '03:10 UTC+20',
    '03:10-04:10',
    '3am 4am',
    '3am Mars/Olympus',
    '3 Marmots',
    'UTC',
  ])('%j is refused', (typed) => {
    expect(() => parseTime(typed, now)).toThrow('is not a time. Try 3am');
  });

  it('reads a time on the given clock, unless it names its own', () => {
    const inTokyo = (typed) => parseTime(typed, now, { zone: 'Asia/Tokyo' });
    expect(inTokyo('8pm')).toBe(at('2030-01-31T11:00'));
    expect(inTokyo('2030-01-31 08:00')).toBe(at('2030-01-30T23:00'));
    expect(inTokyo('03:10 UTC')).toBe(at('2030-01-31T03:10'));
  });

  it('keeps both ends of a range on one day, rather than have it run backwards', () => {
    expect(parseTimeRange({ from: '11am', to: '1pm' }, now)).toEqual({
      from: at('2030-01-31T11:00'),
      to: now,
    });
    expect(parseTimeRange({ from: '14:10', to: '28 Jan 14:20' }, now).from).toBe(
      at('2030-01-28T14:10'),
    );
  });

  it('puts a range around a moment, and refuses a moment outside its range', () => {
    expect(parseRangeAndMoment({ at: '11:55' }, now)).toEqual({
      moment: at('2030-01-31T11:55'),
      range: { from: at('2030-01-31T11:40'), to: now },
    });
    expect(() => parseRangeAndMoment({ at: '3am', from: 'now-1h' }, now)).toThrow('not between');
  });
});

it('takes the later of an hour that came twice', () => {
  const morning = at('2030-10-27T08:00');
  expect(parseTime('02:30', morning, { zone: 'Europe/Berlin' })).toBe(at('2030-10-27T01:30'));
});

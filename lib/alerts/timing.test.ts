import { expect, it } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { lastDueAt } from './review-schedule';
import { settlementOf } from './sender';

const failure = { outcome: 'retry', problem: 'No.', pauseMs: null };
const after = (attempts, parts = {}, waitedMs = 0) =>
  settlementOf({ ...failure, ...parts }, { attempts, waitedMs });

it('backs off from 2 s to 5 minutes', () => {
  for (const [attempts, mostMs] of [
    [1, 2000],
    [4, 16_000],
    [9, 5 * MINUTE_MS],
    [2000, 5 * MINUTE_MS],
  ]) {
    const { retryInMs, pausesRoute } = after(attempts);
    expect(retryInMs).toBeLessThanOrEqual(mostMs);
    expect(retryInMs).toBeGreaterThanOrEqual(0.75 * mostMs);
    expect(pausesRoute).toBe(false);
  }
});

it('pauses as long as it is asked to, up to an hour', () => {
  expect(after(1, { pauseMs: 90_000 })).toMatchObject({ retryInMs: 90_000, pausesRoute: true });
  expect(after(1, { pauseMs: Infinity }).retryInMs).toBe(HOUR_MS);
});

it('gives up at a refusal, or after a day', () => {
  expect(after(1, { outcome: 'refused' })).toEqual({ state: 'failed', problem: 'No.' });
  expect(after(300, {}, DAY_MS)).toEqual({
    state: 'failed',
    problem: 'Given up after 300 tries. No.',
  });
});

it.each([
  ['2030-01-07T07:59:59.500Z', null],
  ['2030-01-07T08:00:00.000Z', '2030-01-07T08:00Z'],
  ['2030-01-07T08:00:00.400Z', '2030-01-07T08:00Z'],
  ['2030-01-08T07:00:00.000Z', '2030-01-07T08:00Z'],
  ['2030-01-08T09:00:00.000Z', null],
  ['2030-04-01T07:30:00.000Z', '2030-04-01T07:00Z'],
])("at %s, Berlin's Monday review is that of %s", (now, due) => {
  const schedule = { cron: '0 9 * * mon', timeZone: 'Europe/Berlin', only: false };
  expect(lastDueAt(schedule, Date.parse(now))).toBe(due && Date.parse(due));
});

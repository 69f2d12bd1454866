import { expect, it } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { chooseResolution } from './resolution';

it.each([
  ['every poll of a short range', 15 * MINUTE_MS, {}, { stepMs: 10_000, tier: 0 }],
  [
    'no bucket shorter than the interval',
    HOUR_MS,
    { intervalMs: 45_000 },
    { stepMs: MINUTE_MS, tier: 0 },
  ],
  ['polls for hours of a small cluster', 6 * HOUR_MS, {}, { stepMs: MINUTE_MS, tier: 0 }],
  [
    'rollups for the same of a large one',
    6 * HOUR_MS,
    { sources: 30 },
    { stepMs: 5 * MINUTE_MS, tier: 1 },
  ],
  [
    'rollups where polls have expired',
    HOUR_MS,
    { horizons: [DAY_MS] },
    { stepMs: 5 * MINUTE_MS, tier: 1 },
  ],
  ['hours for a month', 30 * DAY_MS, {}, { stepMs: 2 * HOUR_MS, tier: 2 }],
  ['fewer points for many brokers', 30 * DAY_MS, { sources: 30 }, { stepMs: 6 * HOUR_MS, tier: 2 }],
  ['days for a year', 400 * DAY_MS, {}, { stepMs: 2 * DAY_MS, tier: 3 }],
])('charts %s', (_, to, samples, expected) => {
  expect(
    chooseResolution(
      { from: 0, to },
      {},
      { intervalMs: 10_000, sources: 3, horizons: [], ...samples },
    ),
  ).toEqual(expected);
});

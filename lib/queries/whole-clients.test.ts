import { expect, it } from 'vitest';
import { wholeClientsOf } from './whole-clients';

const row = (quotaType, changes) => ({
  ...{ clientId: 'a', user: null, team: null, expected: false, grouped: false, quotaType },
  ...{ throttled: false, throttledSeconds: 0, throttledOn: [], peakThrottleMs: 0 },
  ...{ bytesPerSec: null, quota: null, peakShare: null, ...changes },
});
const held = (throttledSeconds, throttledOn, peakThrottleMs) => ({
  throttled: true,
  ...{ throttledSeconds, throttledOn, peakThrottleMs },
});

it('gives each pair of user and client id one row, with the limit that holds it back', () => {
  expect(
    wholeClientsOf([
      row('request', { ...held(30, [2, 10], 5), quota: 50, peakShare: 1 }),
      row('produce', { ...held(10, [1, 2], 90), quota: 900, peakShare: 1.2, bytesPerSec: 700 }),
      row('fetch', { user: 'ann', quota: 100, peakShare: 0.8, bytesPerSec: 60 }),
      row('produce', { user: 'ann', quota: 100, peakShare: 0.1, bytesPerSec: 0 }),
      row('fetch', { bytesPerSec: 5 }),
    ]),
  ).toMatchObject([
    {
      ...{ user: null, ...held(30, [1, 2, 10], 90), throttledBy: ['request', 'produce'] },
      ...{ bytesInPerSec: 700, bytesOutPerSec: 5, quotaType: 'request', quota: 50 },
    },
    { user: 'ann', throttled: false, bytesInPerSec: 0, quotaType: 'fetch', peakShare: 0.8 },
  ]);
});

it('does not say “not throttled” while one of the delays was not measured', () => {
  expect(
    wholeClientsOf([row('fetch', {}), row('produce', { peakThrottleMs: null })]),
  ).toMatchObject([{ throttled: null, throttledSeconds: null, peakThrottleMs: null, quota: null }]);
});

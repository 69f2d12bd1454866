import { expect, it } from 'vitest';
import { summary } from '../quotas/testing/quota-builders';
import { fastestGrowing } from './fastest-growing';

const week = (bytesInPerSec) => ({
  clients: [summary({ clientId: 'app' }, [bytesInPerSec])],
  topics: [{ topic: 'orders', brokerId: 1, bytesInPerSec, seconds: 900 }],
  measuredSeconds: 900,
});

it('lists what gained bytes, and not what only varied', () => {
  expect(fastestGrowing(week(150), week(100))).toMatchObject({
    clients: [{ clientId: 'app', thisWeek: 150, lastWeek: 100 }],
    topics: [{ topic: 'orders', thisWeek: 150, lastWeek: 100 }],
  });
  expect(fastestGrowing(week(101), week(100))).toEqual({ clients: [], topics: [] });
});

it.each([
  [100, null],
  [null, 100],
])('cannot tell from rates of %s and %s', (now, before) => {
  expect(fastestGrowing(week(now), week(before))).toEqual({ clients: null, topics: null });
});

it('does not take traffic that moved while a broker was down for growth', () => {
  const client = summary({ clientId: 'app' }, [100, 50]);
  client.brokers[0].measuredSeconds = 450;
  const topics = [
    { topic: 'orders', brokerId: 1, bytesInPerSec: 100, seconds: 450 },
    { topic: 'orders', brokerId: 2, bytesInPerSec: 50, seconds: 900 },
  ];
  const moved = { clients: [client], topics, measuredSeconds: 900 };
  expect(fastestGrowing(moved, week(100))).toEqual({ clients: [], topics: [] });
});

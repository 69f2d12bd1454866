import { describe, expect, it } from 'vitest';
import { admin, observing, reading } from '../testing/polls';
import { patternOf } from './quiet-clients';

const producer = (clientId, usage, throttleMs = null) => [
  reading('produceByteRate', usage, { clientId }),
  reading('produceThrottleTime', throttleMs, { clientId }),
];
const limited = {
  admin: admin({
    quotas: [{ entity: { clientId: null }, key: 'producer_byte_rate', value: 1000 }],
  }),
};

describe('throttling', () => {
  it('reads NaN as healthy, any delay as throttled, and a lingering one as over', () => {
    const { node } = observing();
    const delays = [
      [200, null],
      [1000, 0.5],
      [990, 0.5],
      [300, 0.5],
    ].map(
      ([usage, delay], i) =>
        node(i * 10, producer('app', usage, delay), limited).clients[0].throttleMs,
    );
    expect(delays).toEqual([0, 0.5, 0.5, 0]);
  });

  it('cannot tell where the throttle time is dropped', () => {
    const readings = [reading('produceByteRate', 5, { clientId: 'app' })];
    const { clients } = observing().node(0, readings, {}, { dropped: ['produceThrottleTime'] });
    expect(clients).toMatchObject([{ usage: 5, throttleMs: null }]);
  });

  it('keeps identities apart, also one with no usage and one with no tags', () => {
    const { clients } = observing().node(0, [
      reading('fetchByteRate', 1, { user: 'a', clientId: 'bc' }),
      reading('fetchByteRate', 2, { user: 'ab' }),
      reading('fetchByteRate', 3),
      reading('fetchThrottleTime', 40, { user: 'ab', clientId: 'c' }),
    ]);
    expect(
      clients.map(({ user, clientId, usage, throttleMs }) => [user, clientId, usage, throttleMs]),
    ).toEqual([
      ['a', 'bc', 1, 0],
      ['ab', null, 2, 0],
      [null, '', 3, 0],
      ['ab', 'c', null, 40],
    ]);
  });
});

describe('past the cap', () => {
  const sample = (readings) =>
    observing({ clientSeriesPerBroker: 50 }).node(0, readings, limited).clients;
  const many = (count, name, ...rest) =>
    Array.from({ length: count }, (_, i) => producer(name(i), ...rest)).flat();

  it('groups a family of quiet ids, and keeps named, busy and throttled clients', () => {
    const clients = sample([
      ...many(5000, (i) => `job-${i}`, 1),
      ...many(3, (i) => `web-${i}`, 1),
      ...producer('job-x7', 900),
      ...producer('job-x9', 1, 12),
    ]);
    expect(clients.map(({ clientId }) => clientId).sort()).toEqual([
      'job-*',
      'job-x7',
      'job-x9',
      'web-0',
      'web-1',
      'web-2',
    ]);
    expect(clients.filter(({ grouped }) => grouped)).toMatchObject([
      { clientId: 'job-*', usage: 5000 },
    ]);
  });

  it('keeps every throttled client, however many', () => {
    const clients = sample([
      ...many(300, (i) => `job-${i}`, 1000, 9),
      ...many(300, (i) => `idle-${i}`, 0),
    ]);
    expect(clients.filter(({ throttleMs }) => throttleMs === 9)).toHaveLength(300);
    expect(clients).toHaveLength(301);
  });

  it('lumps together ids that follow no pattern, and loses no usage', () => {
    const letters = (i) => [...String(i)].map((digit) => 'ghijklmnop'[digit]).join('');
    expect(sample(many(2000, letters, 2))).toMatchObject([
      { clientId: '*', usage: 4000, grouped: true },
    ]);
  });

  it.each([
    ['consumer-web-7f3a-12', 'consumer-web-*'],
    ['svc-deadbeef-aaaa-4bbb-8ccc-0123456789ab-StreamThread-1', 'svc-*-StreamThread-*'],
    ['billing', 'billing'],
  ])('gives %s the pattern %s', (name, pattern) => expect(patternOf(name)).toBe(pattern));
});

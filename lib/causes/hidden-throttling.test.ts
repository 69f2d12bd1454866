import { describe, expect, test } from 'vitest';
import { client, watch, type State } from '@/lib/diagnosis/testing/watch';

const CLIENTS = ['produceThrottleTime', 'produceByteRate'];
const NO_DELAY = { produceThrottleP99Ms: 0, produceThrottleMeanMs: 0 };
const QUOTAS = [{ entity: { clientId: 'small' }, key: 'producer_byte_rate', value: 1000 }];

test.each<[string, State]>([
  ['drops clients', { 1: { ...NO_DELAY, dropped: CLIENTS }, quotas: QUOTAS }],
  ['drops clients, without the admin API', { 1: { ...NO_DELAY, dropped: CLIENTS }, admin: 'none' }],
  [
    'may drop them, without the admin API',
    { 1: { ...NO_DELAY, unproven: CLIENTS }, admin: 'none' },
  ],
  [
    'shows neither clients nor traffic under a quota',
    { 1: { ...NO_DELAY, unproven: CLIENTS, bytesInPerSec: null }, quotas: QUOTAS },
  ],
])('no delay on a broker whose exporter %s is not healthy', (_, state) => {
  const { verdict, blindSpots, passed } = watch(state).triage();
  expect(verdict).toBe('unknown');
  expect(blindSpots).toContainEqual(
    expect.objectContaining({ kind: 'client-throttled', essential: true }),
  );
  expect(passed.map(({ kind }) => kind)).not.toContain('client-throttled');
});

test('it is healthy where Kafka says that there is no quota', () => {
  expect(watch({ 1: { ...NO_DELAY, unproven: CLIENTS } }).triage().verdict).toBe('healthy');
});

test('quotas for a shape of client that the page never shows are named as unchecked', () => {
  const quotas = [...QUOTAS, { entity: { user: 'ann' }, key: 'producer_byte_rate', value: 1000 }];
  const spotsWith = (broker) =>
    watch({ 1: { clients: [client('small')], ...broker }, quotas })
      .triage()
      .blindSpots.filter(({ summary }) => summary.includes('quotas for a user alone'));
  expect(spotsWith({ mayLackClients: true, ...NO_DELAY })).toMatchObject([{ essential: false }]);
  expect(spotsWith({})).toEqual([]);
  const clients = [client('small'), client(null, { user: 'ann' })];
  expect(spotsWith({ mayLackClients: true, clients })).toEqual([]);
});

describe('under a quota whose clients the rules may drop', () => {
  const quotas = [...QUOTAS, { entity: { user: 'ann' }, key: 'producer_byte_rate', value: 1000 }];
  const page = (more) => ({
    1: { clients: [client('small')], mayLackClients: true, ...more },
    2: { clients: [client('small')] },
    3: { clients: [client('small')] },
    quotas,
  });

  test.each([
    ['no figure of delays', {}, 'unknown'],
    ['only a p99 of zero', { produceThrottleP99Ms: 0 }, 'unknown'],
    ['delays that are nobody’s', { produceThrottleMeanMs: 3 }, 'unknown'],
    ['a mean delay of zero', NO_DELAY, 'healthy'],
    ['no such request', { produceRequestsPerSec: 0 }, 'healthy'],
    [
      'another client of that shape',
      { clients: [client('small'), client(null, { user: 'bob' })] },
      'healthy',
    ],
  ])('a page with %s', (_, more, verdict) => {
    expect(watch(page(more)).triage().verdict).toBe(verdict);
  });

  test('the polls on which a client may sit out its delay prove no calm', () => {
    const cluster = watch(page(NO_DELAY)).poll(1, page({ produceThrottleMeanMs: 3 }));
    expect(cluster.poll(3).triage().verdict).toBe('unknown');
  });
});

test('a p99 that falls to zero is not seen as the end of throttling', () => {
  const cluster = watch({ 1: { dropped: CLIENTS, produceThrottleP99Ms: 0 }, quotas: QUOTAS });
  cluster.poll(5, { 1: { dropped: CLIENTS, produceThrottleP99Ms: 900 } }).poll(5);
  expect(cluster.findings()).toMatchObject([{ kind: 'client-throttled', until: null }]);
  expect(cluster.poll(15).findings()).toMatchObject([
    { until: expect.any(Number), endSeen: false },
  ]);
});

test('evidence from a one-minute rate says that it lags, and so does the answer', () => {
  const oneMinuteRates = ['handlerIdleNanos'];
  const cluster = watch({ 1: { oneMinuteRates } });
  expect(cluster.triage()).toMatchObject({ verdict: 'healthy' });
  const { findings, blindSpots } = cluster
    .poll(5, { 1: { oneMinuteRates, handlerIdle: 0.05 } })
    .triage();
  expect(findings[0].evidence[0]).toMatchObject({
    label: 'Handler idle (from a one-minute rate, which lags)',
    source: expect.stringMatching(/RequestHandlerAvgIdlePercent OneMinuteRate$/),
  });
  expect(blindSpots.find(({ kind }) => kind === 'one-minute-rates').summary).toMatch(
    /^The exporter of broker 1 gives handler idle only as one-minute rates, which lag/,
  );
});

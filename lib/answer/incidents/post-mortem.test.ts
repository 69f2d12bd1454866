import { describe, expect, test } from 'vitest';
import { findingInSentences } from '@/lib/store/first-release';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { say } from '@/lib/text/words';
import { harmOf } from './hurt';
import { harmSummary } from './hurt-words';
import { relatedChanges } from './related-changes';
import { lastCalmBefore, meansAround } from './signal-means';

const MINUTE = 60_000;
const TEAMS = [
  { name: 'pay', clients: ['pay-*'], users: [], topics: ['pay-*'], consumerGroups: ['pay-*'] },
];

function finding(kind, [from, to], more = {}) {
  const made = findingInSentences({
    ...{ kind, key: kind, severity: 'warning', subject: { broker: 1 } },
    ...{ reach: { brokers: [1], topics: null }, summary: 'x', pastSummary: 'x', evidence: [] },
    ...{ since: from * MINUTE, until: to * MINUTE, lastHeldAt: to * MINUTE, ...more },
  });
  for (const { worst } of made.spells) Object.assign(worst, { version: 1, facts: null });
  return made;
}
const throttling = (times) =>
  finding('client-throttled', times, { subject: { clientId: 'pay-api' }, quotaType: 'produce' });

const client = (clientId, quotaType, brokerId, peakUsage = 1) => ({
  ...{ clientId, user: null, quotaType, grouped: false },
  brokers: [{ brokerId, peakUsage }],
});
const SEEN = {
  clients: [
    client('pay-api', 'produce', 1),
    client('pay-reader', 'fetch', 1),
    client('elsewhere', 'produce', 2),
    client('idle', 'produce', 1, 0),
  ],
  traffic: [
    { topic: 'pay-orders', brokerId: 1, peakBytesInPerSec: 1, peakBytesOutPerSec: 1 },
    { topic: 'logs', brokerId: 2, peakBytesInPerSec: 1, peakBytesOutPerSec: 0 },
  ],
  groups: [
    {
      groupId: 'pay-ledger',
      members: [{ clientId: 'pay-reader', assignment: [{ topic: 'pay-orders', partition: 0 }] }],
    },
  ],
  partitions: [{ topic: 'pay-orders', partition: 0, leader: 1 }],
  isTeamView: false,
};
const hurtBy = (...findings) =>
  harmOf(findings, SEEN, TEAMS).hurt.map(
    ({ subject, certain, durationMs }) =>
      `${Object.values(subject)}${certain ? '' : '?'} ${durationMs / MINUTE}`,
  );

describe('who was hurt', () => {
  test('throttling hurts its client alone, and not between its spells', () => {
    const harm = harmOf([throttling([1, 3]), throttling([6, 7])], SEEN, TEAMS);
    expect(plainText(harmSummary(harm))).toBe(
      'Hurt: client “pay-api” for 3 min. Team: “pay” (3 min).',
    );
  });

  test('a slow broker may hurt those with that kind of traffic on it', () => {
    expect(hurtBy(finding('slow-storage', [0, 5]))).toEqual(['pay-api? 5', 'pay-orders? 5']);
    expect(hurtBy(finding('gc-pressure', [0, 5]))).toEqual([
      'pay-api? 5',
      'pay-reader? 5',
      'pay-ledger? 5',
      'pay-orders? 5',
    ]);
  });

  test('an outage hurts its topics, and says that their producers are not known', () => {
    const offline = finding('partition-offline', [0, 2], {
      reach: { brokers: [1], topics: ['pay-orders'] },
    });
    expect(hurtBy(offline)).toEqual(['pay-orders 2', 'pay-ledger? 2']);
    expect(harmOf([offline], SEEN, TEAMS).caveats.join()).toContain('producers cannot be named');
  });

  test('a team’s time counts overlaps once, and keeps the possible apart', () => {
    const { teams } = harmOf([throttling([1, 3]), finding('gc-pressure', [2, 6])], SEEN, TEAMS);
    expect(teams).toEqual([{ team: 'pay', certainMs: 2 * MINUTE, atMostMs: 5 * MINUTE }]);
  });

  test('a topic that only lacked a copy is not said to have been hurt', () => {
    const reach = { brokers: [1], topics: ['logs'] };
    expect(hurtBy(finding('under-replicated', [0, 2], { reach }))).toEqual(['logs? 2']);
  });

  test('a disk that is only filling has hurt nobody', () => {
    expect(hurtBy(finding('disk-filling', [0, 5]))).toEqual([]);
  });

  test('without clients in sight, it says so', () => {
    const { caveats } = harmOf([finding('gc-pressure', [0, 5])], { ...SEEN, clients: [] }, TEAMS);
    expect(caveats.join()).toContain('No client can be named');
  });
});

describe('an edit on the timeline', () => {
  const quota = (entity, more = {}) => ({
    quotaChanges: [
      { at: 0, entity, key: 'producer_byte_rate', before: 2, after: 1, initial: false, ...more },
    ],
  });
  const config = (key, where) => ({
    marks: [{ at: 0, kind: 'config-changed', summary: say`${key} on ${where} was set to 1.` }],
  });
  const restart = { marks: [{ at: 0, kind: 'broker-restarted', broker: 2, summary: 'x' }] };

  test.each([
    ['its own quota', quota({ clientId: 'pay-api' }), true, false],
    ['its own quota, raised', quota({ clientId: 'pay-api' }, { after: 9 }), true, true],
    [
      'its other quota',
      quota({ clientId: 'pay-api' }, { key: 'consumer_byte_rate' }),
      false,
      false,
    ],
    ['the default', quota({ clientId: null }), true, false],
    ['another client’s quota', quota({ clientId: 'elsewhere' }, { after: 9 }), false, false],
    ['a user’s quota', quota({ user: 'bob' }), false, false],
    ['an address’s quota', quota({ ip: null }, { key: 'connection_creation_rate' }), false, false],
    ['a topic’s retention', config('retention.ms', named.topic('pay-orders')), false, false],
    ['flushing on that broker', config('flush.messages', named.topic('pay-orders')), false, true],
    ['flushing elsewhere', config('flush.messages', named.topic('logs')), false, false],
    ['that broker’s threads', config('num.io.threads', named.broker(1)), false, true],
    ['another broker’s threads', config('num.io.threads', named.broker(2)), false, false],
    ['a restart', restart, true, true],
  ])('%s', (_, changes, ofThrottling, ofSlowStorage) => {
    const isKept = (findings) => {
      const { hurt } = harmOf(findings, SEEN, TEAMS);
      const told = relatedChanges({ findings, hurt, marks: [], quotaChanges: [], ...changes });
      expect(told.related.length + told.unrelated).toBe(1);
      return told.unrelated === 0;
    };
    expect([isKept([throttling([1, 3])]), isKept([finding('slow-storage', [1, 3])])]).toEqual([
      ofThrottling,
      ofSlowStorage,
    ]);
  });

  test.each([
    ['under-min-isr', 'min.insync.replicas', 0],
    ['under-min-isr', 'retention.ms', 1],
    ['records-expiring', 'retention.ms', 0],
  ])('for %s on a topic, its %s', (kind, key, unrelated) => {
    const findings = [finding(kind, [1, 3], { reach: { brokers: [1], topics: ['logs'] } })];
    const changes = { findings, hurt: [], quotaChanges: [], ...config(key, named.topic('logs')) };
    expect(relatedChanges(changes).unrelated).toBe(unrelated);
  });
});

describe('before an incident', () => {
  const axis = { times: [0, 10, 20, 30, 40], stepMs: 10 };
  const before = (others) =>
    meansAround(axis, [1, 90, 3, 50, 2], { from: 30, to: 39 }, others).before;

  test('the time of other incidents is left out', () => {
    expect(before([{ from: 12, to: 15 }])).toBe(2);
    expect(before([{ from: 0, to: Infinity }])).toBe('disturbed');
  });

  test('the last calm minutes may lie before a run of other incidents', () => {
    const incident = { openedAt: 100 * MINUTE, charts: { range: { from: 98 * MINUTE } } };
    const calm = (...others) =>
      lastCalmBefore(
        incident,
        others.map(([from, to]) => ({ from: from * MINUTE, to: to * MINUTE })),
      );
    expect(calm([90, 99.5], [80, 89.8])).toEqual({ from: 78 * MINUTE, to: 80 * MINUTE - 1 });
    expect(calm([-2000, Infinity])).toBeNull();
  });
});

import { expect, test } from 'vitest';
import { tell } from '@/lib/answer/tell';
import type { Mark } from '@/lib/model/samples';
import { inSentences } from '@/lib/store/first-release';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { say } from '@/lib/text/words';
import { withheldMeasurement } from './facts';
import { createOwnership, namesInCluster } from './names';
import { marksFor } from './words';

const TEAMS = [
  {
    name: 'payments',
    clients: ['pay-*', 'rdkafka'],
    users: [],
    topics: ['pay*'],
    consumerGroups: ['ledger'],
  },
  { name: 'search', clients: [], users: ['search'], topics: ['index'], consumerGroups: [] },
];
const member = (clientId: string) => ({ clientId, host: '', assignment: [] });
const LEDGER = { groupId: 'ledger', members: [member('consumer-ledger-1'), member('etl')] };
const SEEN = [{ user: 'svc', clientId: 'pay-1', quotaType: 'produce' }];
const view = () => namesInCluster(createOwnership(TEAMS, ['payments']), SEEN, [LEDGER]);

test('the team’s own id under another team’s user is that team’s', () => {
  const names = view();
  const told = (user, clientId) => plainText(named.client(names.client({ user, clientId })));
  expect(told('search', 'rdkafka')).toBe('another team’s client');
  expect(told('search', null)).toBe('another team’s user');
  expect(told(null, 'etl')).toBe('an unowned client');
  expect(told('svc', 'pay-1')).toBe('client “pay-1” of user “svc”');
});

test('withheld names are counted', () => {
  const told = (...topics) => plainText(named.topics(topics.map(view().topic)));
  expect(told('index', 'pay-in', 'logs')).toBe('topics “pay-in” and 2 more');
  expect(told('index', 'logs')).toBe('2 topics');
});

test('a rule is seen if it can govern a client of the team', () => {
  const rules = [{ user: null }, { user: 'svc', clientId: null }, { clientId: 'pay-9' }];
  const others = [
    { user: 'bob' },
    { user: 'search', clientId: 'pay-1' },
    { user: null, clientId: 'etl' },
  ];
  expect([...rules, ...others].filter((entity) => view().seesRule({ entity }))).toEqual(rules);
});

test.each([
  [{ clientId: 'consumer-ledger-1' }, 'fetch', 'own'],
  [{ user: 'search' }, 'fetch', 'other'],
  [{ user: 'bob' }, 'fetch', 'maybe'],
  [{ user: 'bob' }, 'produce', 'other'],
  [{ clientId: 'stranger' }, 'fetch', 'other'],
])('the throttling of %j by a %s quota is the team’s: %s', (series, quotaType, relation) => {
  expect(view().relationTo(series, quotaType)).toBe(relation);
});

test.each([
  ['Client “pay-1” of user “svc” was throttled.', 'Client “pay-1” of user “svc” was throttled.'],
  [
    'Mostly from client “rdkafka” of user “search”.',
    'Mostly from client “(other team 2)” of user “(other team 1)”.',
  ],
  ['Mostly on topic “logs”.', 'Mostly on topic “(no team 1)”.'],
  [
    'Partitions index-3 and pay-in-0 had no leader.',
    'Partitions (other team 1)-3 and pay-in-0 had no leader.',
  ],
])('a stored sentence: %s', (summary, shown) => {
  const evidence = [{ label: 'Which', observed: 'index' }];
  const stored = inSentences(0, { summary, pastSummary: summary, evidence, advice: [] });
  const told = tell(
    'partition-offline',
    withheldMeasurement('partition-offline', stored, view()),
    'past',
  );
  expect(told).toMatchObject({ summary: shown, evidence: [] });
});

test('marks of others’ quotas and topics are left out, in either stored form', () => {
  const mark = (kind, summary): Mark => ({ at: 0, kind, summary });
  const shown = marksFor(
    [
      mark('quota-changed', say`Set for ${named.entity({ user: 'search', clientId: 'rdkafka' })}.`),
      mark('quota-changed', 'Set for user “search” + client “rdkafka”.'),
      mark('quota-changed', 'Set for default user + client “pay-1”.'),
      mark('config-changed', say`Set on ${named.topics(['index', 'logs'])}.`),
      mark('config-changed', 'Set on topics “pay-in” and “index”.'),
      mark('reassignment', say`A reassignment of ${named.topic('index')} began.`),
      mark('reassignment', say`A reassignment of ${named.topics(['index', 'logs'], 2, 7)} ended.`),
      mark('a later kind', 'Deployed index'),
    ],
    view(),
  );
  expect(shown.map(({ summary }) => plainText(summary))).toEqual([
    'Set for default user + client “pay-1”.',
    'Set on topics “pay-in” and 1 more.',
    'A reassignment of another team’s topic began.',
    'A reassignment of 7 topics ended.',
  ]);
});

test.each([
  [{ clientId: 'etl' }, 'request', 'own'],
  [{ user: 'bob' }, 'fetch', 'maybe'],
  [{ user: 'bob' }, 'produce', 'other'],
  [{ user: 'search' }, 'fetch', 'other'],
])('for a team with only groups, the throttling of %j by a %s quota is %s', (series, type, is) => {
  const teams = [{ ...TEAMS[0], clients: [], topics: [] }, TEAMS[1]];
  const names = namesInCluster(createOwnership(teams, ['payments']), [], [LEDGER]);
  expect(names.relationTo(series, type)).toBe(is);
});

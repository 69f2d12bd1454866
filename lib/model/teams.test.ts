import { expect, test } from 'vitest';
import { ownerOf, ownersOf, type Team } from './teams';
import { standIn } from './withheld';

const team = (name: string, owns: Partial<Team>): Team => ({
  ...{ name, clients: [], users: [], topics: [], consumerGroups: [] },
  ...owns,
});

const TEAMS = [
  team('platform', { users: ['*'], topics: ['*'] }),
  team('payments', {
    clients: ['pay-*', 'rdkafka'],
    users: ['pay', 'shared'],
    topics: ['pay*', 'both'],
  }),
  team('search', {
    clients: ['search-*'],
    users: ['search', 'shared'],
    topics: ['pay-index', 'both'],
  }),
];

test.each([
  ['pay', 'anything', ['payments']],
  ['pay', null, ['payments']],
  [null, 'pay-1', ['payments']],
  ['search', 'rdkafka', ['search']],
  ['search', 'pay-1', ['search']],
  ['shared', 'search-1', ['search']],
  ['shared', null, ['payments', 'search']],
  ['ANONYMOUS', 'pay-1', ['payments']],
  ['ANONYMOUS', 'etl', ['platform']],
  [null, 'Pay-1', []],
  [null, null, []],
])('user %s with client id %s belongs to %j', (user, clientId, owners) => {
  expect(ownersOf.client(TEAMS, { user, clientId })).toEqual(owners);
});

test('the closest pattern wins, and of equals the first is counted', () => {
  const topics = ['pay-index', 'pay-in', 'logs', 'both'];
  expect(topics.map((topic) => ownerOf.topic(TEAMS, topic))).toEqual([
    'search',
    'payments',
    'platform',
    'payments',
  ]);
  expect(ownersOf.topic(TEAMS, 'both')).toEqual(['payments', 'search']);
});

test('a group’s trouble is not that of the topic’s team, and a broker’s is nobody’s', () => {
  expect(ownerOf.subject(TEAMS, { group: 'etl', topic: 'pay-in' })).toBeNull();
  expect(ownerOf.subject(TEAMS, { broker: 1 })).toBeNull();
});

test('a team with `*` does not own the stand-in for another team’s name', () => {
  const name = standIn(true, 1);
  expect([ownerOf.topic(TEAMS, name), ownerOf.client(TEAMS, { user: name })]).toEqual([null, null]);
});

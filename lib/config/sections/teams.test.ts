import { expect, test } from 'vitest';
import { loadText, refusalOf } from '../testing/load-text';

const OIDC = 'auth: {oidc: {issuer: id.example.com, clientId: b}}';

test('a team’s token switches sign-in on, and is a secret that the team itself does not hold', () => {
  const { auth, teams, secrets } = loadText(
    'teams:\n  - {name: payments, clients: "pay-*, billing", users: ["User:CN=pay,O=Shop"], tokens: t-1}',
  );
  expect(teams).toEqual([
    {
      name: 'payments',
      clients: ['pay-*', 'billing'],
      users: ['CN=pay,O=Shop'],
      topics: [],
      consumerGroups: [],
    },
  ]);
  expect(auth).toMatchObject({ tokens: [], teamTokens: [{ team: 'payments', token: 't-1' }] });
  expect(secrets).toContain('t-1');
});

test('teams without tokens leave sign-in as it is', () => {
  expect(loadText('teams: [{name: a, signInGroups: g}]').auth).toBeUndefined();
  expect(loadText('auth: none\nteams: [{name: a}]').auth).toBe('none');
});

test('the teams’ groups are enough for a provider', () => {
  const { auth } = loadText(`${OIDC}\nteams: [{name: a, signInGroups: ["cn=a,ou=x"]}]`);
  expect(auth).toMatchObject({ oidc: { teamGroups: [{ team: 'a', group: 'cn=a,ou=x' }] } });
});

test('a process that signs nobody in needs no team’s token', () => {
  const { teams } = loadText('teams: [{name: a, tokens: ["${UNSET}"]}]', { unread: ['auth'] });
  expect(teams).toHaveLength(1);
});

test.each([
  ['teams: [{name: a}, {name: A}]', 'teams[1].name: Two teams are named'],
  ['teams: [{clients: a}]', 'teams[0].name: This is missing'],
  ['teams: [{name: a, topic: b}]', 'Did you mean topics?'],
  ['teams: [{name: a, groups: b}]', 'consumerGroups'],
  ['teams: {a: {}}', 'This must be a list'],
  ['auth: none\nteams: [{name: a, tokens: t}]', 'would hide nothing'],
  [
    'auth: {tokens: t}\nteams: [{name: a, tokens: t}]',
    'teams[0].tokens: A token here is also in auth',
  ],
  ['auth: {tokens: [t, {token: t, role: viewer}]}', 'listed twice, with different roles'],
  ['auth: {tokens: [{token: t, role: veiwer}]}', 'Did you mean viewer?'],
  ['auth: {tokens: [{name: n}]}', 'auth.tokens[0].token: This is missing'],
  [`${OIDC}\nteams: [{name: a}]`, 'Say who may sign in'],
])('%j is refused', (yaml, cause) => expect(refusalOf(() => loadText(yaml))).toContain(cause));

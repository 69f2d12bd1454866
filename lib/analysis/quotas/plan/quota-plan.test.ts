import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { QUOTA_KEYS } from '@/lib/model/quota';
import { plainText } from '@/lib/text/plain-text';
import { MIB, quota, summary } from '../testing/quota-builders';
import { planAllowances } from './plan-allowances';
import { planFile } from './plan-file';
import { limitsByTeam, summarisePlan } from './plan-text';
import { parseHeadroom, planLimit } from './quota-plan';

const TEAMS = [{ name: 'pay', clients: ['pay-*'], users: ['ann'], topics: [], consumerGroups: [] }];
const DEFAULT = quota({ clientId: null }, 100 * MIB);
const even = (tags, mib, throttled = 0) => summary(tags, Array(3).fill(mib * MIB), throttled);

function plan(seen, { quotas = [DEFAULT], tool = 'shell', ...more } = {}) {
  const facts = {
    tool,
    headroomPercent: 50,
    liveBrokers: 3,
    unmeasuredBrokers: [],
    expectedClients: [],
    throttled: seen.filter(({ brokers }) => brokers[0].throttledSeconds),
    throttlingOf: () => null,
    ...more,
  };
  const { allowances, ...leftOut } = planAllowances({ quotas, seen, teams: TEAMS, tool });
  const limits = allowances.map((allowance) => planLimit(allowance, facts));
  const sentence = summarisePlan(limits);
  const setup = { tool, strimzi: null, quotas };
  const code = planFile([sentence], limits, { tool, bootstrap: 'kafka:9092', setup, teams: TEAMS });
  return { limits, code, sentence: plainText(sentence), ...leftOut };
}

test('a limit is for one broker, with room for another’s load where the client has any', () => {
  const { limits } = plan([
    even({ clientId: 'pay-a' }, 4),
    summary({ clientId: 'pay-b' }, [4 * MIB]),
  ]);
  expect(limits).toMatchObject([
    { team: 'pay', limit: 10 * MIB, current: 100 * MIB, change: 'lower', wouldBeThrottled: false },
    { limit: 6 * MIB },
  ]);
  expect(limitsByTeam(limits, ['pay'])).toMatchObject([
    { name: 'pay', produce: { limit: 16 * MIB }, fetch: { limit: null } },
  ]);
});

test('a throttled client is never lowered, and nobody says that it would pass', () => {
  const { limits, sentence } = plan([even({ clientId: 'a' }, 1, 60)], { headroomPercent: -50 });
  expect(limits).toMatchObject([{ limit: 100 * MIB, change: 'pin', wouldBeThrottled: null }]);
  expect(sentence).toContain('“a” wanted more than was recorded');
});

test('a client that is meant to be throttled keeps its limit', () => {
  const quotas = [quota({ clientId: 'a' }, MIB)];
  const { limits, code } = plan([even({ clientId: 'a' }, 1, 60)], {
    quotas,
    expectedClients: ['a'],
  });
  expect(limits).toMatchObject([{ limit: MIB, change: 'keep' }]);
  expect(code).not.toContain('kafka-configs.sh');
});

test.each([
  ['a broker without metrics', [even({ clientId: 'a' }, 1)], { unmeasuredBrokers: [4] }],
  ['a series without usage', [summary({ clientId: 'a' }, [MIB, null])], {}],
  [
    'another quota',
    [even({ clientId: 'a' }, 1), even({ clientId: 'a', quotaType: 'mutation' }, 1, 9)],
    {},
  ],
])('%s keeps a limit from being lowered', (_, seen, facts) => {
  const { limits, code } = plan(seen, facts);
  expect(limits).toMatchObject([{ limit: null, change: 'unknown', wouldBeThrottled: null }]);
  expect(code).not.toContain('kafka-configs.sh');
});

test('a limit under the peak says who would have been throttled', () => {
  const { sentence } = plan([even({ clientId: 'a' }, 10)], {
    headroomPercent: parseHeadroom('-60 %'),
  });
  expect(sentence).toBe('The plan lowers 1 limit. Under it, client “a” would have been throttled.');
});

test('no rule is planned for tags that Kafka no longer counts by, or that name nobody', () => {
  const seen = [
    even({ user: 'ann' }, 1),
    even({}, 1),
    even({ clientId: 'app-*', grouped: true }, 1),
  ];
  expect(plan(seen)).toMatchObject({ limits: [], regrouped: 1, unnamed: 2 });
  const quotas = [quota({ user: null }, MIB)];
  expect(plan([even({ clientId: 'a' }, 1)], { quotas }).limits).toEqual([]);
});

test('a tool that cannot name pairs gets one limit for a user’s clients', () => {
  const quotas = [quota({ user: null, clientId: null }, 100 * MIB)];
  const seen = ['ann', 'ANONYMOUS'].flatMap((user) =>
    ['a', 'b'].map((clientId) => even({ user, clientId }, 2)),
  );
  expect(plan(seen, { quotas }).limits).toHaveLength(4);
  expect(plan(seen, { quotas, tool: 'strimzi' }).limits).toMatchObject([
    { entity: { user: 'ann' }, peakUsage: 4 * MIB, limit: 10 * MIB },
    { entity: { user: 'ANONYMOUS', clientId: 'a' } },
    { entity: { user: 'ANONYMOUS', clientId: 'b' } },
  ]);
});

const BREAKING = ['a\nkind: x', 'b\u2028kind: x', '$(id)`id`'];

test('the file for Strimzi holds a KafkaUser for each user, with its other limits, and nothing else', () => {
  const quotas = [DEFAULT, quota({ user: 'CN=no' }, 1), quota({ user: '123' }, 1)];
  quotas.push(quota({ user: '123' }, 25, QUOTA_KEYS.request));
  const seen = [
    even({ user: 'CN=no' }, 2),
    ...BREAKING.map((clientId) => even({ clientId }, 1)),
    even({ user: '123' }, 2000),
  ];
  const { code } = plan(seen, { quotas, tool: 'strimzi' });
  const user = (name, quotas) => ({
    apiVersion: 'kafka.strimzi.io/v1',
    kind: 'KafkaUser',
    metadata: { name },
    spec: { quotas },
  });
  expect(parseAllDocuments(code).map((one) => one.toJS())).toEqual([
    user('no', { producerByteRate: 5 * MIB }),
    user('123', { producerByteRate: 2 ** 31 - 1, requestPercentage: 25 }),
  ]);
  expect(code).not.toContain('\u2028');
});

test('no name leaves a comment, or stands bare in one', () => {
  const { code } = plan(
    BREAKING.map((clientId) => even({ clientId }, 1)),
    { headroomPercent: -90 },
  );
  for (const line of code.split('\n')) expect(line).toMatch(/^(#[^$`]*|kafka-configs\.sh .*|)$/);
});

test.each(['x', '-91', '1e3', '1001'])('the headroom %s is refused', (text) => {
  expect(() => parseHeadroom(text)).toThrow('is not a headroom');
});

test('a team’s client ids become the KafkaUser of its one user, unless that has a rule', () => {
  const seen = ['pay-a', 'pay-b', 'stray'].map((clientId) => even({ clientId }, 4));
  const planned = (...rules) => plan(seen, { tool: 'strimzi', quotas: [DEFAULT, ...rules] }).code;
  expect(parseAllDocuments(planned()).map((document) => document.toJS())).toMatchObject([
    { metadata: { name: 'ann' }, spec: { quotas: { producerByteRate: 20 * MIB } } },
  ]);
  expect(planned(quota({ user: 'ann' }, MIB))).not.toMatch(/^[^#\n]|kubectl apply/m);
});

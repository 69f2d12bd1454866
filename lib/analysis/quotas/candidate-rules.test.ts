import { expect, test } from 'vitest';
import { candidateRules } from './candidate-rules';

const rule = (entity, key = 'producer_byte_rate') => ({ entity, key, value: 1 });
const RULES = {
  app: rule({ clientId: 'app' }),
  appReads: rule({ clientId: 'app' }, 'consumer_byte_rate'),
  ann: rule({ user: 'ann' }),
  annsWeb: rule({ user: 'ann', clientId: 'web' }),
  bobsAny: rule({ user: 'bob', clientId: null }),
  bob: rule({ user: 'bob' }),
  address: rule({ ip: null }, 'connection_creation_rate'),
};
const listed = (asked) => candidateRules(Object.values(RULES), asked);

test('a user alone gets its own rules, and those of client ids that they leave in force', () => {
  expect(listed({ user: 'ann', clientId: '' })).toMatchObject([
    { ...RULES.annsWeb, rank: 1, hiddenBy: null },
    { ...RULES.ann, rank: 3, hiddenBy: null },
    RULES.appReads,
  ]);
  expect(listed({ user: 'bob' })).toMatchObject([
    RULES.bobsAny,
    { ...RULES.bob, hiddenBy: RULES.bobsAny },
    RULES.appReads,
  ]);
});

test('a client id alone gets the rule that wins for each user', () => {
  expect(listed({ clientId: 'web' })).toMatchObject([RULES.annsWeb, RULES.bobsAny]);
  expect(listed({ clientId: 'app' })).toMatchObject([
    RULES.bobsAny,
    RULES.ann,
    RULES.app,
    RULES.appReads,
  ]);
});

test('there is no such list for both names, or for neither', () => {
  expect([listed({ user: 'ann', clientId: 'web' }), listed({})]).toEqual([null, null]);
});

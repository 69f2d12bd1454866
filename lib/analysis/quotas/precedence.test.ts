import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limitOverTime } from './limit-history';
import { createLimitLookup, rankOf, resolveQuota } from './precedence';
import { brokerDecides } from './testing/broker-model';
import { anyQuotas, EVERY_CLIENT, PRODUCE, quota } from './testing/quota-builders';

const LEVELS = ['ann', null, undefined]
  .flatMap((user) => ['app', null, undefined].map((clientId) => ({ user, clientId })))
  .slice(0, 8);

test('in all 256 combinations of levels the strongest wins and hides the rest, in order', () => {
  expect(LEVELS.map(rankOf)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  for (let bits = 0; bits < 256; bits++) {
    const rules = LEVELS.filter((_, level) => bits & (1 << level)).map((e) => quota(e, 1));
    const resolved = resolveQuota(rules.toReversed(), PRODUCE, { user: 'ann', clientId: 'app' });
    expect(resolved).toMatchObject({ winner: rules[0] ?? null, hidden: rules.slice(1) });
  }
});

test('for any rules, a client and its series get the limit that a broker would give', () => {
  const agrees = fc.property(anyQuotas, (quotas) => {
    const limitOf = createLimitLookup(quotas);
    for (const client of EVERY_CLIENT) {
      const { tags, limit } = brokerDecides(quotas, PRODUCE, client);
      const { winner, allowance } = resolveQuota(quotas, PRODUCE, client);
      expect(winner).toBe(limit);
      expect(allowance).toEqual(limit && tags);
      expect(limitOf({ quotaType: 'produce', ...tags })).toBe(limit);
    }
  });
  fc.assert(agrees, { seed: 546, numRuns: 500 });
});

test('a client without a user is ANONYMOUS', () => {
  const rules = [quota({ user: 'ANONYMOUS' }, 1), quota({ clientId: 'app' }, 2)];
  expect(resolveQuota(rules, PRODUCE, { user: null, clientId: 'app' }).winner).toBe(rules[0]);
});

test('the limit over time follows edits, and falls back to the default', () => {
  const edit = (at: number, clientId: string | null, after: number | null, key = PRODUCE) => ({
    at,
    entity: { clientId },
    key,
    before: null,
    after,
    initial: false,
  });
  const changes = [
    edit(30, 'app', null),
    edit(10, 'app', 5),
    edit(15, 'other', 6),
    edit(15, 'app', 7, 'consumer_byte_rate'),
    edit(40, null, null),
  ];
  const series = { quotaType: 'produce', user: null, clientId: 'app' } as const;
  const limits = limitOverTime(
    [quota({ clientId: null }, 9)],
    changes,
    series,
    [0, 10, 20, 30, 40],
  );
  expect(limits).toEqual([9, 5, 5, 9, null]);
});

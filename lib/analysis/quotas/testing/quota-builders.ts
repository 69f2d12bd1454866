import fc from 'fast-check';
import type { ClientSummary } from '@/lib/model/history';
import type { Quota, QuotaEntity, QuotaType } from '@/lib/model/quota';

export const MIB = 2 ** 20;
export const PRODUCE = 'producer_byte_rate';

export const quota = (entity: QuotaEntity, value: number, key = PRODUCE): Quota => ({
  entity,
  key,
  value,
});

/** `peaks` are those of brokers 1, 2 and so on. */
export const summary = (
  tags: { user?: string; clientId?: string; quotaType?: QuotaType; grouped?: boolean },
  peaks: (number | null)[],
  throttledSeconds = 0,
): ClientSummary => ({
  quotaType: 'produce',
  user: null,
  clientId: null,
  grouped: false,
  ...tags,
  brokers: peaks.map((peakUsage, index) => ({
    brokerId: index + 1,
    meanUsage: peakUsage,
    peakUsage,
    peakThrottleMs: throttledSeconds && 50,
    throttledSeconds,
    measuredSeconds: 900,
  })),
});

/** Few names, so that rules collide often. */
export const USERS = ['ann', 'ANONYMOUS', '<default>'];
const CLIENT_IDS = ['app', 'ann', '<default>'];

export const anyEntity = fc
  .record({
    user: fc.constantFrom(...USERS, null, undefined),
    clientId: fc.constantFrom(...CLIENT_IDS, null, undefined),
  })
  .filter(({ user, clientId }) => user !== undefined || clientId !== undefined);

/** Each with a value of its own. */
export const anyQuotas = fc
  .uniqueArray(
    fc.record({ entity: anyEntity, key: fc.constantFrom(PRODUCE, 'consumer_byte_rate') }),
    { selector: (rule) => JSON.stringify(rule), maxLength: 16, size: 'max' },
  )
  .map((rules) => rules.map((rule, index) => ({ ...rule, value: index + 1 })));

export const EVERY_CLIENT = [...USERS, 'stranger'].flatMap((user) =>
  [...CLIENT_IDS, 'stranger', ''].map((clientId) => ({ user, clientId })),
);

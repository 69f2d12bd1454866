import { expect, test } from 'vitest';
import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import { admin, observing, reading, scrape } from '../testing/polls';
import { rebookForwardedDelays } from './forwarded-delays';

const sample = (quotaType, usage, throttleMs, clientId = 'admin') => ({
  quotaType,
  user: null,
  clientId,
  usage,
  throttleMs,
  grouped: false,
});
const MUTATION = { entity: { clientId: null }, key: 'controller_mutation_rate', value: 1 };
const REQUEST = { entity: { clientId: null }, key: 'request_percentage', value: 10 };

test.each([
  [
    'the controller counts its changes',
    [REQUEST],
    0.1,
    500,
    [sample('mutation', 1.5, 0)],
    'mutation',
  ],
  ['only a mutation quota applies', [MUTATION], 0, 500, [], 'mutation'],
  ['no request quota delays that long', [MUTATION, REQUEST], 0.1, 4000, [], 'mutation'],
  [
    'it is at its request quota',
    [MUTATION, REQUEST],
    10,
    500,
    [sample('mutation', 1, 0)],
    'request',
  ],
  [
    'another client makes the changes',
    [REQUEST],
    0.1,
    500,
    [sample('mutation', 1, 0, 'x')],
    'request',
  ],
  ['the quotas are not known', [], 10, 500, [], 'request'],
])('where %s', (_, quotas, usage, delayMs, onController, quotaType) => {
  const nodes = [{ clients: [sample('request', usage, delayMs)] }, { clients: onController }];
  rebookForwardedDelays(nodes, createLimitLookup(quotas));
  const throttled = nodes.flatMap(({ clients }) => clients).filter(({ throttleMs }) => throttleMs);
  expect(throttled).toMatchObject([{ quotaType, clientId: 'admin', throttleMs: delayMs }]);
});

test('a poll shows the delay on the controller, and not on the broker that forwarded it', () => {
  const tags = { clientId: 'admin' };
  const scrapes = (delayMs) => [
    scrape([
      reading('requestThreadPercent', 0.1, tags),
      reading('requestThrottleTime', delayMs, tags),
    ]),
    { ...scrape([reading('mutationRate', 1.5, tags)], {}, 100), role: 'controller' },
  ];
  const { poll } = observing();
  const kafka = admin({ live: [1], quotas: [MUTATION, REQUEST] });
  poll(0, { admin: kafka, scrapes: scrapes(null) });
  expect(poll(10, { admin: kafka, scrapes: scrapes(500) }).observation.nodes).toMatchObject([
    { nodeId: 1, clients: [{ quotaType: 'request', throttleMs: 0 }] },
    { nodeId: 100, clients: [{ quotaType: 'mutation', throttleMs: 500 }] },
  ]);
});

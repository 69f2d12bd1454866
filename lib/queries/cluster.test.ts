import { expect, test } from 'vitest';
import { CLIENTS_FEATURE } from '@/lib/model/setup-report';
import { loadClientsGap } from './cluster';

const BLIND = { kind: 'client-throttled', summary: 'Hidden then.', brokers: [1], essential: true };
const gapIn = (range: { from: number; to: number }) =>
  loadClientsGap({
    role: 'operator',
    cluster: { id: 1, lastPollAt: 900_000 },
    range,
    store: {
      setup: () => ({
        features: [{ name: CLIENTS_FEATURE, status: 'missing', detail: 'Hidden now.' }],
      }),
      coverage: () => [
        { since: 0, until: 290, blindSpots: [] },
        { since: 300, until: 900, blindSpots: [BLIND] },
      ],
    },
  } as never);

test.each([
  [100, 200, undefined],
  [400, 500, 'Hidden then.'],
  [200, 500, 'For part of this range: Hidden then.'],
  [800, 899_000, 'Hidden now.'],
])(
  'clients that are missing from %i to %i are explained as of that time',
  async (from, to, why) => {
    expect((await gapIn({ from, to }))?.detail).toBe(why);
  },
);

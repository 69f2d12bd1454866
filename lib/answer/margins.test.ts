import { expect, it } from 'vitest';
import { CAUSES, DEFAULT_THRESHOLDS, FINDING_KINDS } from '@/lib/causes/causes';
import { withMargins } from './margins';

const node = (id, handlerIdle, role = 'broker') => ({
  id,
  role,
  up: true,
  lowest: { handlerIdle },
  highest: {},
});
const line = (brokerId, signal, values) => ({ brokerId, signal, values });
const STORED = {
  nodes: [node(1, 0.94), node(2, 0.05), node(3, null), node(100, 0.01, 'controller')],
  traffic: {
    times: [0, 5000, 10_000],
    stepMs: 5000,
    lines: [
      line(1, 'bytesInPerSec', [50, 10, 70]),
      line(1, 'replicationBytesInPerSec', [10, 50, null]),
      line(2, 'bytesOutPerSec', [45, 0, 0]),
      line(2, 'replicationBytesOutPerSec', [45, 0, 0]),
    ],
  },
  volumes: [
    { broker: 1, peakShare: 0.4 },
    { broker: 2, peakShare: 0.99 },
  ],
  lags: [
    { lagRecords: 1200, lagSeconds: null },
    { lagRecords: 30, lagSeconds: 4 },
  ],
  partitions: [{ partitions: 12 }, { partitions: 3 }],
  quotas: [{}],
};
const NOTHING = {
  ...{ nodes: [], volumes: [], lags: [], partitions: [], quotas: [] },
  traffic: { times: [], stepMs: 5000, lines: [] },
};

async function measure(kind, brokers?, stored = STORED) {
  const read = Object.fromEntries(
    Object.entries(stored).map(([name, rows]) => [name, () => Promise.resolve(rows)]),
  );
  const settings = { thresholds: DEFAULT_THRESHOLDS, linkBytesPerSec: 100 };
  return (await withMargins([{ kind, summary: '', brokers }], read, settings))[0];
}

it.each([
  ['handler-saturated', [1, 3], 'handlers 94% idle at the least', 'the limit is 30%'],
  ['link-saturated', [1], 'links 60% full at most, in means over 5 s', 'the limit is 80%'],
  ['disk-filling', [1], 'volumes 40% full at most', expect.stringContaining('within 6 h')],
  ['disk-failed', [1], '1 volume read', undefined],
  ['broker-down', undefined, '3 brokers in all, at the end of the range', undefined],
  ['under-replicated', undefined, '15 partitions in all, at the end of the range', undefined],
  ['client-throttled', undefined, '1 quota in all, at the end of the range', undefined],
  [
    'consumer-behind',
    undefined,
    'highest lag measured 1,200 records and about 4 s',
    expect.stringContaining('1 min'),
  ],
])('%s has the numbers of the brokers on which it passed', async (kind, brokers, ...numbers) => {
  const { reading, limit } = await measure(kind, brokers);
  expect([reading, limit]).toEqual(numbers);
});

it.each(['handler-saturated', 'link-saturated'])('%s owns up to a reading past its limit', (kind) =>
  expect(measure(kind)).resolves.toMatchObject({ limit: expect.stringContaining('no finding') }),
);

it('gives every check that can pass a number, and no reading of what was not measured', async () => {
  for (const kind of FINDING_KINDS.filter((each) => CAUSES[each].passed)) {
    expect((await measure(kind, undefined, NOTHING)).reading, kind).toBeUndefined();
    if (CAUSES[kind].margin) continue;
    const nodes = [{ ...node(1, 1), highest: { uncleanablePartitions: 0 } }];
    const { reading, limit } = await measure(kind, undefined, { ...STORED, nodes });
    expect(reading ?? limit, kind).toMatch(/\d/);
  }
});

import { expect, test } from 'vitest';
import { latestOf } from './chart-line';
import { linesToSend } from './lines-to-send';

/** Thirty brokers near 90%, of which some have values of their own. */
const fleet = (own = {}) =>
  Array.from({ length: 30 }, (_, index) => ({
    label: `Broker ${index + 1}`,
    values: [0, 1, 2, 3].map((step) => (89 + ((index + step) % 3)) / 100),
    ...own[index + 1],
  }));
const send = (lines, options = {}) =>
  linesToSend(lines, { bad: 'low', withExtremes: true, ...options });
const labels = (...input: Parameters<typeof send>) => send(...input).map(({ label }) => label);

test('the legend has the worst sample, not the worst mean', () => {
  const line = { label: 'Broker 2', values: [0.6, 0.97], extremes: [0, 0.96] };
  expect(send([line])).toMatchObject([{ values: [0.6, 0.97], extreme: 0 }]);
  expect(send([{ ...line, extremes: [1, 0.98] }], { bad: 'high' })[0].extreme).toBe(1);
  expect(send([{ label: 'Unread', values: [null] }])[0].extreme).toBeUndefined();
});

test('an empty last step hides no value, and an old value is known as old', () => {
  expect(latestOf([1, 2, null, null])).toEqual({ index: 1, isOld: false });
  expect(latestOf([1, null, null, null])).toEqual({ index: 0, isOld: true });
});

test('of thirty brokers, one that dips and one that breaks off stand out of a band', () => {
  const lines = send(
    fleet({ 7: { values: [0.9, 0, 0.9, 0.9] }, 21: { values: [0.9, null, null, 0.9] } }),
  );
  expect(lines).toMatchObject([
    { label: 'Broker 7', extreme: 0 },
    { label: 'Broker 21' },
    { label: '28 others', floor: Array(4).fill(0.89), values: Array(4).fill(0.91), extreme: 0.89 },
  ]);
});

test('a broker that a finding or the reader names has its line, however ordinary', () => {
  expect(labels(fleet())).toEqual(['All 30']);
  expect(labels(fleet({ 30: { named: true } }), { only: 'Broker 12' })).toEqual([
    'Broker 12',
    'Broker 30',
    '28 others',
  ]);
});

test('where more stray than get a line, the band holds the rest of the trouble', () => {
  const dips = [1, 2, 3, 4, 5, 6].map((id) => [id, { values: [0.9, id / 100, 0.9, 0.9] }]);
  expect(send(fleet(Object.fromEntries(dips))).at(-1)).toMatchObject({ extreme: 0.05 });
});

test('counts of events are added up, so that none is lost', () => {
  const bars = fleet().map((line, index) => ({ ...line, kind: 'bar', values: [1, index ? 0 : 9] }));
  expect(send(bars, { bad: 'high' })).toMatchObject([
    { label: 'Broker 1', extreme: 10 },
    { label: '29 others', values: [29, 0], extreme: 29 },
  ]);
});

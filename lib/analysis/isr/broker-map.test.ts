import { expect, test } from 'vitest';
import { mapBrokers } from './broker-map';

const range = { from: 0, to: 6000 };
const count = (from, to, held, out) => ({ broker: 1, from, to, held, out });
const rowOf = (counts, unseen = []) =>
  mapBrokers({ range, counts, unseen, rackOf: () => null }).brokers[0];

test('adds up the partitions that a broker is out of at one time, and not one after another', () => {
  const row = rowOf([count(0, 6001, 10, 0), count(1000, 3000, 5, 5), count(2000, 4000, 2, 2)]);
  expect(row.spans).toEqual([
    { from: 1000, to: 2000, out: 5, held: 15, isPeak: false },
    { from: 2000, to: 3000, out: 7, held: 17, isPeak: false },
    { from: 3000, to: 4000, out: 2, held: 12, isPeak: false },
  ]);
  expect(row).toMatchObject({ seen: [range], mostOut: 7, atEnd: { out: 0, held: 10 } });
});

test('time that was not seen is neither in sync nor out', () => {
  const unseen = [
    { from: 1000, to: 2000 },
    { from: 5000, to: 6000 },
  ];
  const seen = [
    { from: 0, to: 1000 },
    { from: 2000, to: 5000 },
  ];
  expect(rowOf([count(0, 6001, 3, 1)], unseen)).toMatchObject({ seen, spans: seen, atEnd: null });
  expect(rowOf([count(0, 6001, 3, 0)], [range])).toMatchObject({ seen: [], mostOut: null });
});

test('thousands of flaps become a few spans, which keep the peak', () => {
  const flaps = Array.from({ length: 3000 }, (_, at) =>
    count(2 * at, 2 * at + 1, 9, at === 77 ? 9 : 1),
  );
  const { spans, mostOut } = rowOf(flaps);
  expect(spans).toHaveLength(60);
  expect(spans[1]).toMatchObject({ out: 9, isPeak: true });
  expect(mostOut).toBe(9);
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FrameBuilder, readValues } from './frame-format';

function roundTrip(value, bytes) {
  const builder = new FrameBuilder({ bytes, statistics: 1 }, 1);
  builder.set(0, value);
  return readValues(new DataView(builder.dense.buffer), builder.dense.byteOffset, 1, bytes)[0];
}

it('keeps a short float within 0.05 %, and does not move it again', () => {
  const property = fc.property(
    fc.double({ min: -4, max: 14, noNaN: true }),
    fc.nat(999),
    (power, n) => {
      const value = 10 ** power * (1 + n / 1000);
      const stored = roundTrip(value, 2);
      expect(Math.abs(stored / value - 1)).toBeLessThan(0.0005);
      expect(roundTrip(stored, 2)).toBe(stored);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it.each([2, 4])('tells zero from not measured in %i bytes', (bytes) => {
  expect([0, null, NaN, Infinity, 1e300].map((value) => roundTrip(value, bytes))).toEqual([
    0,
    NaN,
    NaN,
    NaN,
    NaN,
  ]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from './bytes';
import { readPlainValue } from './plain-value';

function read(text) {
  const value = new Float64Array(1);
  const end = readPlainValue(viewOf(Buffer.from(`x${text}\n`)), 1, value, 0);
  return end === text.length + 1 ? value[0] : undefined;
}

test('gives exactly what Number does, or nothing', () => {
  const number = fc.stringMatching(/^ [0-9]{1,12}(\.[0-9]{1,12})?(E-?[0-9]{1,2})?$/);
  fc.assert(
    fc.property(number, (text) => [Number(text), undefined].includes(read(text))),
    { seed: 7, numRuns: 2000 },
  );
  expect(read(' NaN')).toBeNaN();
});

test('reads every rate that Java prints', () => {
  const rate = fc.tuple(
    fc.double({ min: 1, max: 10, noNaN: true }),
    fc.integer({ min: -5, max: 12 }),
  );
  fc.assert(
    fc.property(rate, ([digits, power]) => {
      const value = digits * 10 ** power;
      const texts = [String(value), value.toExponential().replace(/e\+?/, 'E')];
      return texts.every((text) => read(` ${text}`) === value);
    }),
    { seed: 7, numRuns: 5000 },
  );
});

test.each([
  '',
  ' ',
  '1',
  ' -1',
  ' 1 5',
  ' 1.2.3',
  ' 1E',
  ' 1E-',
  ' E1',
  ' 1E2E3',
  ' 1E2.5',
  ' 0x1',
  ' 1\r',
  ' Na',
  // Exactly between two floats.
  ' 9007199254740993',
])('leaves %j to the full grammar', (text) => expect(read(text)).toBeUndefined());

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainValue } from './plain-value';

const read = (text) => plainValue(Buffer.from(`x${text}\n`), 1, text.length + 1);

test('gives exactly what Number does', () => {
  const number = fc.stringMatching(/^ [0-9]{1,12}(\.[0-9]{1,12})?(E[0-9]{1,2})?$/);
  fc.assert(
    fc.property(number, (text) => read(text) === Number(text)),
    { seed: 7, numRuns: 2000 },
  );
  expect(read(' NaN')).toBeNaN();
});

test.each([
  '',
  ' ',
  '1',
  ' -1',
  ' 1 5',
  ' 1.2.3',
  ' 1E',
  ' E1',
  ' 1E2E3',
  ' 1E2.5',
  ' 0x1',
  ' 1\r',
])('leaves %j to the full grammar', (text) => expect(read(text)).toBeUndefined());

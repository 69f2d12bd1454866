import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fixture } from '../testing/fixtures';
import { readOnce } from '../testing/reading';
import { serve } from '../testing/servers';

const LINE = 'brakelight_produce_throttle_time{client_id="a"} 1\n';

// The first size is inflated whole and freed at once, and the second piece by piece.
test.each([
  ['/metrics', 2 ** 18, fixture('confluent.1.0.1.txt')],
  ['/metrics', 2 ** 23, fixture('confluent.1.0.1.txt')],
  ['/metrics', 2 ** 18, LINE + LINE.replace('"a"', '"b"').trim()],
  ['/jolokia', 2 ** 18, fixture('jolokia.json')],
])('%s reads the same with %i blanks before it, gzipped', async (path, blanks, page) => {
  const gzipped = gzipSync(`${' '.repeat(1023)}\n`.repeat(blanks / 1024) + page);
  const [plain, inflated] = await Promise.all([
    serve((_, response) => response.end(page), path).then(readOnce),
    serve((_, response) => response.setHeader('content-encoding', 'gzip').end(gzipped), path).then(
      readOnce,
    ),
  ]);
  expect(plain.value.readings.length).toBeGreaterThan(1);
  expect(inflated.value?.readings).toEqual(plain.value.readings);
});

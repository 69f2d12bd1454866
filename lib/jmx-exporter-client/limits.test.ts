import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { failureOf, readOnce } from './testing/reading';
import { serve } from './testing/servers';

/** Never ends, so only a limit can end the read. */
const endless = (piece, { headers = {}, path = '/metrics' } = {}) =>
  serve((_, response) => {
    const more = () => {
      while (response.write(piece));
    };
    response.writeHead(200, headers).on('drain', more);
    more();
  }, path);

const pastLimit = (key) => ({ code: 'limit', message: expect.stringContaining(`limits.${key}`) });
const gzipped = { headers: { 'content-encoding': 'gzip' } };

test.each(['/metrics', '/jolokia'])('a gzip bomb at %s', async (path) => {
  const url = await endless(gzipSync(`# ${'x'.repeat(1000)}\n`.repeat(5000)), { ...gzipped, path });
  expect(await failureOf(url)).toEqual(pastLimit('scrapeSize'));
});

test('a declared size is refused before the body is read', async () => {
  const url = await serve((_, reply) =>
    reply.writeHead(200, { 'content-length': 2 ** 40 }).write('#'),
  );
  expect(await failureOf(url)).toEqual(pastLimit('scrapeSize'));
});

test('a line without end', async () => {
  expect(await failureOf(await endless('x'.repeat(1000)))).toEqual(pastLimit('lineLength'));
});

test.each(['other{a="b"} 1\n', '\n'])('endless lines of %j', async (line) => {
  const url = await endless(gzipSync(line.repeat(100_000)), gzipped);
  expect(await failureOf(url)).toEqual(pastLimit('seriesPerBroker'));
});

test('endless nesting from Jolokia', async () => {
  const url = await endless('['.repeat(100_000), { path: '/jolokia' });
  expect(await failureOf(url)).toEqual(pastLimit('seriesPerBroker'));
});

test.each([
  ['silence', () => {}],
  ['a reply that stalls', (_, response) => response.write('# HELP\n')],
])('%s times out', async (_, handler) => {
  const failure = await failureOf(await serve(handler), { limits: { requestTimeoutMs: 100 } });
  expect(failure.code).toBe('timeout');
});

test('of 100,000 client ids, the throttled and the busiest are kept', async () => {
  const ids = Array.from({ length: 100_000 }, (_, id) => id);
  const isThrottled = (id) => id < 30_000 && id % 10 === 0;
  const family = (name, valueOf) =>
    ids.map((id) => `kafka_server_produce_${name}{client_id="c-${id}"} ${valueOf(id)}\n`).join('');
  const page =
    family('byte_rate', (id) => id) +
    family('throttle_time', (id) => (isThrottled(id) ? 0.5 : NaN));
  const url = await serve((_, response) => response.end(page));
  const { value } = await readOnce(url, { limits: { clientSeriesPerBroker: 200 } });
  const kept = ids.filter((id) => isThrottled(id) || id >= 98_000).map((id) => `c-${id}`);
  for (const metric of ['produceByteRate', 'produceThrottleTime']) {
    const readings = value.readings.filter((reading) => reading.metric === metric);
    expect(readings.map(({ tags }) => tags.clientId)).toEqual(kept);
  }
  expect(value.omittedClientSeries).toBe(95_000);
}, 120_000);

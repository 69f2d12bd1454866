import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { droppedOf, fixture, without } from './testing/fixtures';
import { readerOf, scrapeOf, valueOf } from './testing/reading';
import { fakeExporter, serve } from './testing/servers';

function open(url) {
  const reader = readerOf(url);
  onTestFinished(() => reader.close());
  return () => scrapeOf(reader);
}

const PAGES = readdirSync(new URL('fixtures', import.meta.url))
  .filter((file) => file.endsWith('.txt.gz'))
  .map((file) => file.replace(/\.gz$/, ''));

test.each(PAGES)('%s reads the same through name[]', async (name) => {
  const exporter = await fakeExporter(fixture(name));
  const read = open(exporter.url);
  const whole = await read();
  expect({ ...(await read()), bytes: 0 }).toEqual({ ...whole, bytes: 0 });
  const isFiltered = !name.startsWith('example-kraft.extended');
  expect(exporter.asked.map((names) => names.length > 0)).toEqual([false, isFiltered]);
  // Proxies commonly refuse a request line of over 8 KiB.
  expect(exporter.asked[1].join('&name%5B%5D=').length).toBeLessThan(8000);
});

test('the first client of a quota type is seen at once', async () => {
  const page = fixture('confluent.1.0.1.txt');
  const exporter = await fakeExporter(without(page, /^kafka_server_fetch_/));
  const read = open(exporter.url);
  await read();
  exporter.page = page;
  expect(valueOf(await read(), 'fetchByteRate', { clientId: 'reader, the' })).toBeGreaterThan(0);
});

test('every change of dialect is noticed within the same read', async () => {
  const dialects = [
    'confluent',
    'example-2_0_0',
    'example-kraft',
    'strimzi',
    'bitnami',
    'no-rules',
    'brakelight',
  ];
  // Exporter 1.x counts a reload only on the scrape after it.
  const pageOf = (dialect) => without(fixture(`${dialect}.1.0.1.txt`), /^jmx_config_reload/);
  const exporter = await fakeExporter('');
  const read = open(exporter.url);
  for (const from of dialects) {
    for (const to of dialects) {
      exporter.page = pageOf(from);
      await read();
      exporter.page = pageOf(to);
      expect((await read()).dialect, `from ${from}`).toBe(to);
    }
  }
});

test('added rules are noticed by the reload counter, or else within 61 reads', async () => {
  for (const [reads, hidden] of [
    [1, /^$/],
    [61, /^jmx_config_reload/],
  ]) {
    const pageOf = (name) => without(fixture(`${name}.0.20.0.txt`), hidden);
    const exporter = await fakeExporter(pageOf('confluent'));
    const read = open(exporter.url);
    let scrape = await read();
    exporter.page = without(pageOf('confluent.extended'), /exempt/);
    for (let count = 0; count < reads; count++) scrape = await read();
    expect(droppedOf(scrape)).toEqual([]);
  }
});

test('a proxy that refuses the filter is asked without it', async () => {
  const statuses = [];
  const url = await serve((request, response) => {
    statuses.push(request.url.includes('?') ? 414 : 200);
    response.writeHead(statuses.at(-1)).end(fixture('confluent.1.0.1.txt'));
  });
  const read = open(url);
  for (let count = 0; count < 3; count++) expect((await read()).dialect).toBe('confluent');
  expect(statuses).toEqual([200, 414, 200, 200]);
});

test('values follow their series when a page keeps its length but changes its order', async () => {
  const page = fixture('confluent.1.0.1.txt');
  const exporter = await fakeExporter(page);
  const read = open(exporter.url);
  const byName = ({ readings }) => readings.map((reading) => JSON.stringify(reading)).sort();
  const first = byName(await read());
  exporter.page = page.replace(/^(kafka_server_produce_byte_rate\{.*\n)+/m, (lines) =>
    lines
      .split(/(?<=\n)/)
      .reverse()
      .join(''),
  );
  expect(exporter.page).not.toBe(page);
  expect(byName(await read())).toEqual(first);
});

test.each([
  ['a usual name', 'confluent', 'kafka_server_quota_byte_rate', 1],
  ['an unusual name in a known style', 'strimzi', 'acme_kafka_quota_byte_rate', 6],
  ['an unusual name in an unknown style', null, 'acme_kafka_quota_byte_rate', 1],
])('the first client of all is seen under %s', async (_, style, name, reads) => {
  const own = 'acme_kafka_server_replicamanager_leadercount 3\n';
  const page = style ? without(fixture(`${style}.1.0.1.txt`), /_(produce|fetch|request)_/) : own;
  const exporter = await fakeExporter(page);
  const read = open(exporter.url);
  for (let count = 0; count < 12; count++) await read();
  exporter.page = `${name}{resource="Fetch",client_id="a"} 5\n${page}`;
  for (let count = 1; count < reads; count++) await read();
  expect(valueOf(await read(), 'fetchByteRate', { clientId: 'a' })).toBe(5);
});

test('a first client that the rules fold into a name is a blind spot at once', async () => {
  const page = fixture('example-kraft.1.0.1.txt');
  const exporter = await fakeExporter(without(page, /_(user|client_id)_|_fetch_(byte|throttle)/));
  const read = open(exporter.url);
  expect((await read()).dropped).not.toContain('produceThrottleTime');
  exporter.page = page;
  expect((await read()).dropped).toContain('produceThrottleTime');
});

test('what a starting broker adds to its page is soon seen', async () => {
  const page = fixture('confluent.1.0.1.txt');
  const exporter = await fakeExporter(without(page, /handlerpool/));
  const read = open(exporter.url);
  await read();
  exporter.page = page;
  for (let count = 0; count < 3; count++) await read();
  expect(valueOf(await read(), 'handlerIdleNanos')).toBeGreaterThan(0);
});

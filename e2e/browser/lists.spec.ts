import { readFile } from 'node:fs/promises';
import type { APIRequestContext, Page } from '@playwright/test';
import { DEMO, demoIncident, open } from './demo-pages';
import { expect, test } from './fixtures';

/** Longer than the demo's recording, and fixed, so that every request sees the same rows. */
const HOUR_MS = 3_600_000;
let range: string;
test.beforeAll(async ({ demoUrl }) => {
  const reply = await fetch(`${demoUrl}/api/v1/clusters`);
  const to = Date.parse((await reply.json()).clusters[0].lastPollAt);
  range = `from=${to - HOUR_MS}&to=${to}`;
});

/** Splits at line ends outside quotes, and drops the header. */
const recordsOf = (csv: string) =>
  csv
    .match(/(?:"[^"]*"|[^"\r])+/g)!
    .slice(1)
    .map((line) => line.trim())
    .filter(Boolean);

/** A list as the server draws it, over all its pages, and the file behind its CSV link. */
async function listAt(page: Page, request: APIRequestContext, url: string, list: List) {
  const rows: string[] = [];
  let first;
  for (let next: string | undefined = url; next;) {
    const shown = await page.evaluate(
      async ([address, route]) => {
        const html = await (await fetch(address)).text();
        const document = new DOMParser().parseFromString(html, 'text/html');
        const link = document.querySelector(`.card a[download][href*="${route}?"]`)!;
        const card = link.closest('.card')!;
        const hrefsOf = (selector) =>
          [...card.querySelectorAll(selector)].map((each) => [
            each.textContent,
            each.getAttribute('href'),
          ]);
        return {
          csv: link.getAttribute('href')!,
          rows: [...card.querySelectorAll('tbody tr, [data-partition]')].map(
            (row) => row.textContent,
          ),
          sorts: hrefsOf('th a, a.menu-item[href*=sort]').map(([, href]) => href),
          next: hrefsOf('nav a').find(([label]) => label === 'Next')?.[1],
        };
      },
      [next, list.route],
    );
    first ??= shown;
    rows.push(...shown.rows);
    next = shown.next && url.split('?')[0] + shown.next;
  }
  const csv = (await (await request.get(first.csv)).body()).toString();
  expect(csv[0]).toBe('\ufeff');
  return { rows, records: recordsOf(csv), sorts: first.sorts };
}

interface List {
  path: string;
  route: string;
  search: string;
}

const LISTS: List[] = [
  { path: '/quotas?', route: '/quotas', search: 'q=default' },
  { path: '/quotas?', route: '/quotas/changes', search: 'history.q=produce' },
  { path: '/groups?', route: '/groups', search: 'groups.q=keeping+up' },
  { path: '/topics/orders?', route: '/partitions', search: 'partitions.q=broker+1' },
  { path: '/clients?', route: '/clients/totals', search: 'q=c+produce' },
  { path: '/clients/detail?client=checkout&', route: '/clients', search: 'q=produce' },
  { path: '/topics?', route: '/topics', search: 'q=skewed' },
  { path: '/brokers?', route: '/brokers', search: 'q=broker+2' },
  { path: '/incidents?', route: '/incidents', search: 'q=throttled' },
  { path: '/isr?topic=orders&', route: '/partitions', search: 'q=1' },
  { path: '/isr?topic=orders&partition=0&', route: '/isr-events', search: 'changes.q=left' },
];

for (const list of LISTS) {
  test(`the CSV of ${list.route} on ${list.path} is the table, searched and sorted`, async ({
    page,
    request,
  }) => {
    await page.goto('/api/health');
    const url = `${DEMO}${list.path}${range}`;
    const whole = await listAt(page, request, url, list);
    expect(whole.records).toHaveLength(whole.rows.length);
    const rowOf = new Map(whole.records.map((record, index) => [record, whole.rows[index]]));

    const searched = await listAt(page, request, `${url}&${list.search}`, list);
    expect(searched.rows.length).toBeGreaterThan(0);
    expect(searched.records.map((record) => rowOf.get(record))).toEqual(searched.rows);

    for (const sort of whole.sorts) {
      const sorted = await listAt(page, request, url.split('?')[0] + sort, list);
      expect(
        sorted.records.map((record) => rowOf.get(record)),
        sort,
      ).toEqual(sorted.rows);
    }
  });
}

test('topics are exported in the order of their skew', async ({ request }) => {
  const { topics } = await (
    await request.get(`/api/v1${DEMO}/topics?sort=-skewRatio&${range}`)
  ).json();
  const ratios = topics.flatMap(({ skewRatio }) => skewRatio ?? []);
  expect(ratios[0]).toBeGreaterThan(ratios.at(-1));
  expect(ratios).toEqual(ratios.toSorted((a, b) => b - a));
});

test('a table without a route saves its own rows', async ({ page, request }) => {
  const { id } = await demoIncident(request, 'client-throttled');
  await open(page, `${DEMO}/incidents/${id}?timeline.sort=-at&timeline.q=checkout`);
  const table = page.locator('#timeline .card', {
    has: page.getByRole('region', { name: 'Table of events' }),
  });
  const saving = page.waitForEvent('download');
  await table.getByRole('button', { name: 'CSV' }).click();
  const csv = await readFile(await (await saving).path(), 'utf8');
  const times = await table
    .locator('td:first-child time')
    .evaluateAll((all) => all.map((time) => time.getAttribute('datetime')));
  expect(csv).toMatch(/^\ufeffat,label,summary\r\n.*checkout/);
  expect(recordsOf(csv).map((record) => record.split(',')[0])).toEqual(times);
});

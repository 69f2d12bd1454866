import { DEMO, nameBox, open, sectionLink, verdictOf } from './demo-pages';
import { expect, test } from './fixtures';

test('Ctrl-K finds a client, a topic, a group and a broker', async ({ page, request }) => {
  const { groups } = await (await request.get(`/api/v1${DEMO}/groups`)).json();
  await open(page, `${DEMO}/setup`);
  for (const [text, kind, address] of [
    ['checkout', 'client', /client=checkout/],
    ['page-views', 'topic', /topics\/page-views/],
    [groups[0].groupId, 'group', /groups\?group=/],
    ['broker 2', 'broker', /brokers\/2/],
  ]) {
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('combobox', { name: 'Find' })).toBeFocused();
    await page.keyboard.type(text);
    await expect(page.getByRole('listbox')).toHaveAttribute('aria-busy', 'false');
    const kinds = await page.getByRole('option').locator('span').allInnerTexts();
    const place = kinds.findIndex((note) => note.endsWith(kind));
    for (let step = 0; step < place; step++) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(address);
  }
});

test('Ctrl-K takes an Enter that follows the typing at once', async ({ page }) => {
  await open(page, `${DEMO}/setup`);
  for (const [text, address] of [
    ['orders-1', /isr\?topic=orders&partition=1$/],
    ['what if', /quotas\/what-if$/],
    ['groups', /groups$/],
  ] as const) {
    await page.keyboard.press('Control+k');
    await page.keyboard.type(`${text}\n`);
    await expect(page).toHaveURL(address);
  }
});

test('the link to a paused page is of the range that it shows', async ({ page }) => {
  await open(page, `${DEMO}/teams`);
  await page.getByTitle(/Pause/).click();
  await page.clock.setFixedTime(Date.now() + 3_600_000);
  const csv = await page.getByRole('link', { name: 'CSV' }).first().getAttribute('href');
  const to = Number(new URL(csv!, page.url()).searchParams.get('to'));
  await page.getByTitle('Link to this view').click();
  const link = page.locator('pre', { hasText: '/teams?' });
  expect(Date.parse(new URL(await link.innerText()).searchParams.get('to')!)).toBe(to);
});

test('triage is read and narrowed without a pointer', async ({ page }) => {
  await open(page, DEMO);
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Skip to the content' })).toBeFocused();
  await page.keyboard.press('Enter');
  const field = nameBox(page);
  for (let tabs = 0; tabs < 16; tabs++) {
    await page.keyboard.press('Tab');
    if (await field.evaluate((input) => input === document.activeElement)) break;
  }
  await page.keyboard.type('chekout');
  await page.keyboard.press('Enter');
  await expect(verdictOf(page)).toContainText('No client, user, topic or group of that name');
  await verdictOf(page).getByRole('link', { name: 'client “checkout”' }).press('Enter');
  await expect(verdictOf(page).getByRole('heading')).toHaveText(/^Throttled(, and was slow)?$/);

  await page.locator('[data-folded-charts] > summary').press('Enter');
  const chart = page.getByRole('figure', { name: 'Handler idle' });
  await chart.locator('[data-plot]').press('ArrowLeft');
  await expect(chart.getByRole('status')).toContainText(/Broker 1\s*\d+%/);
  await chart.getByTitle('Source').press('Enter');
  await expect(chart.getByText('KafkaRequestHandlerPool')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(chart.getByText('KafkaRequestHandlerPool')).toBeHidden();
});

test('a table is searched, sorted and exported, all through its URL', async ({ page, request }) => {
  await open(page, `${DEMO}/clients?q=o`);
  await page.getByRole('searchbox').fill('checkout produce');
  await expect(page.getByRole('row')).toHaveCount(2);
  await page.getByRole('columnheader', { name: 'Peak delay' }).getByRole('link').press('Enter');
  await expect(page).toHaveURL(/q=checkout\+produce&sort=-peakThrottleMs/);
  const csv = await request.get(
    (await page.getByRole('link', { name: 'CSV' }).getAttribute('href'))!,
  );
  expect(await csv.text()).toMatch(/^\ufeffclientId,.*\r\ncheckout,,true,[\d.]+,produce,.*\r\n$/);
});

test('the focus outlasts a chosen range and a cleared search', async ({ page }) => {
  await open(page, `${DEMO}/brokers?q=2`);
  await page.getByRole('searchbox').fill('');
  await expect(page.getByRole('row')).toHaveCount(4);
  await expect(page.getByRole('searchbox')).toBeFocused();

  const picker = page.getByTitle('Time range');
  await picker.press('Enter');
  await page.getByRole('textbox', { name: 'from' }).fill('now-20m');
  await page.keyboard.press('Enter');
  await expect(picker).toContainText('Last 20 min');
  await expect(picker).toBeFocused();
  await picker.press('Enter');
  await page.getByRole('link', { name: 'Last 15 minutes' }).press('Enter');
  await expect(picker).toContainText('Last 15 minutes');
  await expect(picker).toBeFocused();
});

test.describe('before any script runs', () => {
  test.use({ javaScriptEnabled: false, viewport: { width: 390, height: 844 } });

  test('a phone’s first screen has the verdict, three actions and the way to other pages', async ({
    page,
  }) => {
    await page.goto('/');
    await expect(verdictOf(page)).toBeInViewport({ ratio: 1 });
    await expect(verdictOf(page)).toContainText(/Throttled.*checkout.*5 MiB\/s/);
    await expect(page.locator('[data-action]').nth(2)).toBeInViewport({ ratio: 1 });
    await page.getByTitle('Pages').click();
    await sectionLink(page, 'Consumer groups').click();
    await expect(page).toHaveURL(/\/groups/);
  });
});

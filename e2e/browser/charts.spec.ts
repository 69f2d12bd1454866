import { DEMO, demoIncident, open } from './demo-pages';
import { expect, test } from './fixtures';

const chart = (page, name) => page.getByRole('figure', { name, exact: true });
const rangeIn = (url) =>
  ['from', 'to'].map((end) => Date.parse(new URL(url).searchParams.get(end) ?? ''));

test('dragging zooms, one crosshair runs through all charts, and back undoes it', async ({
  page,
}) => {
  await open(page, `${DEMO}/brokers`);
  const plots = page.locator('[data-plot]');
  await plots.first().scrollIntoViewIfNeeded();
  const box = (await plots.first().boundingBox())!;
  await page.mouse.move(box.x + box.width * 0.2, box.y + 40);
  await expect(page.locator('[data-crosshair]')).toHaveCount(await plots.count());
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.6, box.y + 40);
  await page.mouse.up();

  await expect(page).toHaveURL(/from=.*to=/);
  const [from, to] = rangeIn(page.url());
  expect((to - from) / 60_000).toBeCloseTo(6, 0);
  await page.goBack();
  await expect(page.getByTitle('Time range')).toContainText('Last 15 minutes');
});

test('a shared link has the isolated line and the same minutes', async ({ page }) => {
  await open(page, `${DEMO}/brokers`);
  await chart(page, 'Handler idle').getByRole('button', { name: 'Broker 2' }).click();
  await expect(chart(page, 'Bytes in').locator('[data-line=line]')).toHaveCount(1);

  await page.getByTitle('Link to this view').click();
  const address = page.locator('pre', { hasText: 'only=' });
  await open(page, await address.innerText());
  const [from, to] = rangeIn(page.url());
  expect(to - from).toBe(15 * 60_000);
  await expect(chart(page, 'Bytes in').getByRole('button', { pressed: true })).toContainText(
    'Broker 2',
  );
});

test('an incident has the same marks on every chart, and zooms', async ({ page, request }) => {
  const { id } = await demoIncident(request, 'client-throttled');
  await open(page, `${DEMO}/incidents/${id}`);
  await page.locator('#timeline > summary').click();
  await expect(page.getByRole('row', { name: /Quota edit.*checkout/ })).toBeVisible();
  const marks = await page
    .locator('[data-plot]')
    .evaluateAll((plots) => plots.map((plot) => plot.querySelectorAll('[data-mark]').length));
  expect(marks.length).toBeGreaterThan(3);
  expect(marks).toEqual(marks.map(() => Math.max(marks[0], 1)));

  await page.locator('figure [data-plot]').first().focus();
  for (let step = 0; step < 5; step++) await page.keyboard.press('Shift+ArrowLeft');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(new RegExp(`${id}\\?from=`));
  await expect(page.getByTitle('Time range')).not.toContainText('Around the incident');
  await expect(page.locator('figure [data-line=line]').first()).toBeAttached();
});

test('a legend has the low of the range, and a mark says what it is', async ({ page }) => {
  await open(page, `${DEMO}/brokers?from=now-1h`);
  const idle = chart(page, 'Handler idle');
  await expect(idle.getByRole('button', { name: 'Broker 2' })).toContainText(/\d+% low (<1|\d)%/);
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(
    idle
      .getByText(/^Quota edit/)
      .filter({ visible: true })
      .first(),
  ).toBeVisible();
});

test('a flat chart is one line until it is unfolded or printed', async ({ page }) => {
  await open(page, `${DEMO}/brokers/3`);
  const fold = page.locator('[data-folded-charts]').first();
  await expect(fold.locator('summary').first()).toContainText(
    /Flat where measured: .*Connections muted by a quota 0/,
  );
  await expect(chart(page, 'Mean time').locator('[data-line]').first()).toBeAttached();
  await expect(fold.locator('[data-line]')).toHaveCount(0);
  const drawnForPrint = await fold.evaluate((folded) => {
    dispatchEvent(new Event('beforeprint'));
    return folded.querySelectorAll('[data-line]').length;
  });
  expect(drawnForPrint).toBeGreaterThan(0);
});

test.describe('east of Greenwich', () => {
  test.use({ timezoneId: 'Asia/Kolkata' });

  test('times are local or UTC, as chosen', async ({ page }) => {
    await open(page, `${DEMO}/setup?from=2020-01-01T00:00Z&to=2020-01-01T01:00Z`);
    const picker = page.getByTitle('Time range');
    await expect(picker).toContainText('05:30:00 – 06:30:00');
    await picker.click();
    await page.getByRole('button', { name: 'UTC' }).click();
    await page.reload();
    await expect(picker).toContainText('00:00:00 – 01:00:00');
  });
});

test('refreshing waits for a reader and in a hidden tab, and an old page says so', async ({
  page,
}) => {
  await page.clock.install();
  await open(page, `${DEMO}/clients`);
  // A refresh starts by asking whether the server is ready. Left unanswered, it goes no further.
  await page.evaluate(() => {
    const { fetch } = window;
    document.body.dataset.asked = '0';
    window.fetch = (url, init) => {
      if (url !== '/api/ready') return fetch(url, init);
      document.body.dataset.asked = String(Number(document.body.dataset.asked) + 1);
      return new Promise(() => undefined);
    };
  });
  async function refreshesIn(ms) {
    await page.evaluate(() => (document.body.dataset.asked = '0'));
    await page.clock.runFor(ms);
    return Number(await page.locator('body').getAttribute('data-asked'));
  }
  const hide = (value) =>
    page.evaluate(
      (hidden) =>
        void Object.defineProperty(document, 'hidden', { value: hidden, configurable: true }),
      value,
    );
  await expect.poll(() => refreshesIn(5_000)).toBeGreaterThan(0);

  await page.getByRole('cell').first().hover();
  expect(await refreshesIn(10_000)).toBe(0);
  await expect(page.getByRole('button', { name: 'On hold' })).toBeVisible();

  await hide(true);
  await page.getByRole('heading', { level: 1 }).hover();
  expect(await refreshesIn(60_000)).toBe(0);
  await expect(page.getByText(/This page is 1 min.* old/)).toBeVisible();

  await hide(false);
  expect(await refreshesIn(5_000)).toBeGreaterThan(0);
});

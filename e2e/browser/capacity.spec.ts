import { answerTo, DEMO, open } from './demo-pages';
import { expect, test } from './fixtures';

test.use({ timezoneId: 'Asia/Tokyo' });

test('the review is on the reader’s clock, fits on paper, and goes back a week', async ({
  page,
}) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await open(page, `${DEMO}/capacity`);
  await expect(page.getByText('Times are in Asia/Tokyo')).toBeAttached();
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThanOrEqual(
    2700,
  );
  await expect(answerTo(page, 'Do we need more brokers')).toBeInViewport({ ratio: 1 });
  await expect(page.locator('[data-action]').first()).toBeInViewport({ ratio: 1 });
  await expect(page.locator('#first-limit figure')).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Simulated history');
  await expect(page.getByRole('link', { name: 'Markdown' })).toHaveAttribute(
    'href',
    /zone=Asia%2FTokyo/,
  );

  await page.getByLabel('Week before').click();
  await expect(page).toHaveURL(/to=/);
  await page.getByRole('link', { name: 'Size it for another growth' }).click();
  await page.getByLabel('Another growth').fill('300');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('row', { name: '300% more' })).toBeVisible();
  await expect(page.getByLabel('Another growth')).toBeFocused();
  await expect(page).toHaveURL(/to=/);

  // The printable width of A4.
  await page.setViewportSize({ width: 718, height: 1000 });
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('button', { name: 'Print' })).toBeHidden();
  const unprinted = await page
    .locator('.review :is(table, figure, pre, [data-action])')
    .evaluateAll((all) => all.filter((each) => !each.checkVisibility()).length);
  expect(unprinted).toBe(0);
  const overflows = await page
    .getByRole('region', { name: 'Table of' })
    .evaluateAll((tables) => tables.map((table) => table.scrollWidth > table.clientWidth + 1));
  expect(new Set(overflows)).toEqual(new Set([false]));
});

test('a whole date can be typed, even with a pause on a week that is empty', async ({ page }) => {
  await open(page, `${DEMO}/capacity`);
  const field = page.getByLabel('Last day of the week');
  await field.focus();
  await page.keyboard.type('01022020');
  await expect(page.getByRole('heading', { name: 'Nothing to review' })).toBeVisible();
  await expect(field).toBeFocused();
  await page.keyboard.type('2021\n');
  await expect(page).toHaveURL(/to=2021-01-02T15/);
  await expect(field).toHaveValue('2021-01-02');
  await expect(field).toBeFocused();
  await page.goBack();
  await expect(field).toHaveValue('2020-01-02');
});

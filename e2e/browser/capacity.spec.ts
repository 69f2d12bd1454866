import { expect, test } from './fixtures';

test.use({ timezoneId: 'Asia/Tokyo' });

test('the review is on the reader’s clock, fits on paper, and goes back a week', async ({
  page,
}) => {
  await page.goto('/clusters/demo/capacity');
  await expect(page.getByText('Times are in Asia/Tokyo')).toBeVisible();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Simulated history');
  await expect(page.getByRole('link', { name: 'Markdown' })).toHaveAttribute(
    'href',
    /zone=Asia%2FTokyo/,
  );

  await page.getByLabel('Week before').click();
  await expect(page).toHaveURL(/to=/);
  await page.getByLabel('Another growth').fill('300');
  await page.getByRole('button', { name: 'Size it' }).click();
  await expect(page.getByRole('row', { name: '300% more' })).toBeVisible();
  await expect(page).toHaveURL(/to=/);

  // The printable width of A4.
  await page.setViewportSize({ width: 718, height: 1000 });
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('button', { name: 'Print' })).toBeHidden();
  const overflows = await page
    .getByRole('region', { name: 'Table of' })
    .evaluateAll((tables) => tables.map((table) => table.scrollWidth > table.clientWidth + 1));
  expect(new Set(overflows)).toEqual(new Set([false]));
});

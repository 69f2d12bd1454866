import { formatMoment } from '@/app/_lib/clock';
import { DEMO, demoIncident, nameBox, open, sectionLink, verdictOf } from './demo-pages';
import { expect, test } from './fixtures';

test.use({ timezoneId: 'Asia/Kolkata' });

test('a misspelt parameter is refused, and a tracking one is not', async ({ page }) => {
  expect((await page.goto('/?clinet=checkout'))!.status()).toBe(400);
  await expect(page.getByRole('main')).toContainText('Did you mean “client”?');
  await page.goto('/?client=%C2%A0checkout+&utm_source=slack');
  await expect(verdictOf(page)).toContainText('For client “checkout”');
});

test('the box works out what a name is, and adds it to the question if asked', async ({ page }) => {
  await open(page, `${DEMO}?client=checkout`);
  await nameBox(page).fill('page-views');
  await page.getByLabel('Add to the question').check();
  await nameBox(page).press('Enter');
  await expect(page).toHaveURL(/[?&]client=checkout&topic=page-views$/);
  await nameBox(page).fill('page-veiws');
  await nameBox(page).press('Enter');
  await expect(verdictOf(page)).toContainText('No client, user, topic or group of that name');
  await verdictOf(page).getByRole('link', { name: 'topic “page-views”' }).click();
  await expect(page).toHaveURL(/\?(from=[^&]*&)?topic=page-views$/);
});

test('a time from a page, typed on the reader’s clock, leads the answer', async ({
  page,
  request,
}) => {
  const at = Date.parse((await demoIncident(request, 'gc-pressure')).openedAt) + 8000;
  const printed = formatMoment(at, 'Asia/Kolkata');
  await open(page, `${DEMO}/brokers`);
  await page.getByTitle('Time range').click();
  await page.getByLabel('Around a moment').fill(printed);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/[?&]at=/);
  await sectionLink(page, 'Triage').click();
  await expect(verdictOf(page).locator('p').first()).toHaveText(
    new RegExp(`^At ${printed}.*garbage`),
  );
});

test('a moment alone, or as both ends of a range, is answered in the past tense', async ({
  page,
  request,
}) => {
  const at = Date.parse((await demoIncident(request, 'gc-pressure')).openedAt) + 8000;
  for (const search of [`at=${at}`, `from=${at}&to=${at}`]) {
    const { summary } = await (await request.get(`/api/v1${DEMO}/triage?${search}`)).json();
    expect(summary).toMatch(/^At .* UTC,? Kafka was slow/);
    await open(page, `${DEMO}?${search}`);
    await expect(page).toHaveURL(/from=.*to=/);
    await expect(verdictOf(page)).toContainText(/At .*Kafka was slow/);
  }
});

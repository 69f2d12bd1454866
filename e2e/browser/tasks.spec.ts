import { readFile } from 'node:fs/promises';
import { answerTo, DEMO, demoIncident, nameBox, open, sectionLink, verdictOf } from './demo-pages';
import { expect, test } from './fixtures';

// What on-call is asked. Each answer is at most three clicks from `/`.
// The one about a new install needs a server of its own: see new-install.spec.ts.
test.use({ timezoneId: 'UTC', permissions: ['clipboard-read', 'clipboard-write'] });
test.beforeEach(({ page }) => open(page, '/'));

test('our service checkout says Kafka is slow', async ({ page }) => {
  await nameBox(page).click();
  await page.keyboard.type('checkout');
  await page.keyboard.press('Enter');
  await expect(verdictOf(page)).toContainText('For client “checkout”');
  await expect(verdictOf(page).getByRole('heading')).toHaveText(/^Throttled(, and was slow)?$/);
  await expect(page.locator('[data-action]').first()).toContainText(
    'raise the quota to 10 MiB/s. The cluster may not carry that much.',
  );

  await page.locator('#reply').getByRole('button', { name: 'Copy' }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /What happened.*checkout.*5 MiB\/s.*What you may have seen.*What to change/s,
  );
});

test('several causes at once: every action is on the first screen, and the page is two', async ({
  page,
}) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(page.locator('figure [data-plot]').first()).toBeAttached();
  const actions = await page.locator('[data-action]:visible').all();
  expect(actions.length).toBeGreaterThanOrEqual(3);
  for (const action of actions) await expect(action).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThanOrEqual(
    1800,
  );
  await expect(page.locator('#checked > summary')).toContainText(/handlers \d+% idle at the least/);
  const checks = await page.locator('#checked li').allTextContents();
  expect(checks.length).toBeGreaterThan(10);
  expect(checks.filter((check) => !/\. .*\d/.test(check))).toEqual([]);
});

test('what happened at a given time, and a post-mortem of it', async ({ page, request }) => {
  const { id, openedAt, summary } = await demoIncident(request, 'gc-pressure');
  await page.getByTitle('Time range').click();
  await expect(page.getByLabel('Around a moment')).toBeFocused();
  await page.keyboard.type(openedAt.slice(11, 16));
  await page.keyboard.press('Enter');
  const finding = page.locator('[data-finding=gc-pressure]');
  await expect(finding).toContainText(summary);

  await finding.getByRole('link', { name: 'Incident' }).click();
  await expect(page).toHaveURL(new RegExp(`/incidents/${id}$`));
  await expect(
    page.getByRole('region', { name: 'Incident' }).locator('[data-action]'),
  ).toBeInViewport();
  await expect(page.getByRole('figure', { name: 'Time in GC' })).toContainText('Threshold');

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export as Markdown' }).click(),
  ]);
  const markdown = await readFile(await download.path(), 'utf8');
  expect(markdown).toContain(summary);
  expect(markdown).toContain(`(<${page.url()}>)`);
});

test('what happened last night at 03:10', async ({ page, request }) => {
  // With its day, as before dawn the demo's night job is that of the night before.
  const reply = await request.get(`/api/v1${DEMO}/incidents?from=now-2d&to=now-2h`);
  const [nightJob] = (await reply.json()).incidents;
  const tenPast = new Date(Date.parse(nightJob.openedAt) + 600_000);
  await page.getByTitle('Time range').click();
  await expect(page.getByLabel('Around a moment')).toBeFocused();
  await page.keyboard.type(tenPast.toISOString().slice(0, 16).replace('T', ' '));
  await page.keyboard.press('Enter');
  await expect(verdictOf(page)).toContainText('inventory-sync');
});

test('which broker keeps leaving the ISR, and is data at risk', async ({ page }) => {
  await sectionLink(page, 'ISR').click();
  await expect(page.getByText(/Broker 3 made all \d+ departures/)).toBeVisible();
  await expect(page.getByText('Every replica is in sync.')).toBeVisible();
  const worst = page.locator('[data-partition]').first();
  await expect(worst.locator('[data-role=out]').first()).toHaveAttribute('data-broker', '3');

  await page
    .getByRole('link', { name: /^Broker 3 was out of/ })
    .last()
    .click();
  await expect(page).toHaveURL(/broker=3/);
  await expect(page.getByRole('group', { name: 'Filters' })).toContainText('on broker 3');
  await page.goto(`${DEMO}/isr?from=now-2m`);
  await page.getByRole('link', { name: 'Show that time' }).click();
  await expect(page.getByText(/Broker 3 made all \d+ departures/)).toBeVisible();
  await page.goto(`${DEMO}/isr?partition=1`);
  await page.getByRole('link', { name: 'Clear partition 1 of every topic' }).click();
  await expect(page).not.toHaveURL(/partition=/);
});

test('what quota should this client have', async ({ page }) => {
  await verdictOf(page).getByRole('link', { name: 'checkout' }).first().click();
  const usage = page.getByRole('figure', { name: 'Produce rate', exact: true });
  await expect(usage.getByRole('button', { name: /^Limit/ })).toContainText('5 MiB/s');
  const quota = page.locator('[data-quota=producer_byte_rate]');
  await expect(quota).toContainText('10 MiB/s on each broker');
  await expect(quota).toContainText('producer_byte_rate=10485760');
});

test('do we need more brokers this quarter', async ({ page }) => {
  await sectionLink(page, 'Capacity').click();
  await expect(answerTo(page, 'Do we need more brokers')).toContainText(
    /Yes\. .*needs \d+ brokers within 90 days/,
  );
});

import { flapFollower } from '@/e2e/lab/faults/replication';
import { throttleProducer } from '@/e2e/lab/faults/throttling';
import { argumentsThroughShell } from '@/lib/analysis/quotas/testing/shell-words';
import { answerTo, nameBox, open, sectionLink, verdictOf } from './demo-pages';
import { expect } from './fixtures';
import { NEIGHBOUR, SOON, testOnNewLab } from './lab-fixtures';

// The tasks of tasks.spec.ts on real Kafka, in the order in which a new install meets them.
const test = testOnNewLab();
test.describe.configure({ mode: 'serial' });
test.use({ timezoneId: 'UTC', permissions: ['clipboard-read', 'clipboard-write'] });
test.beforeEach(({ page }) => open(page, '/'));

let checkout: Awaited<ReturnType<typeof throttleProducer>>;
let throttledAt: Date;

test('I have just installed it and see no clients', async ({ page, lab }) => {
  await sectionLink(page, 'Clients').click();
  await expect(page.getByRole('heading', { name: 'No clients are visible' })).toBeVisible();
  await page.getByRole('main').getByRole('button', { name: 'Copy' }).first().click();
  const commands = await page.evaluate(() => navigator.clipboard.readText());
  for (const command of commands.split('\n')) {
    await lab.tools.run('kafka.admin.ConfigCommand', await argumentsThroughShell(command));
  }
  await expect(page.getByRole('link', { name: NEIGHBOUR }).first()).toBeVisible(SOON);
});

test('our service checkout says Kafka is slow', async ({ page, lab }) => {
  checkout = await throttleProducer(lab, { strength: 'mild' });
  await nameBox(page).fill('checkout');
  await page.keyboard.press('Enter');
  await expect(verdictOf(page)).toContainText('For client “checkout”');
  await expect(verdictOf(page)).toHaveAttribute('data-verdict', 'throttled', SOON);
  throttledAt = new Date();

  await page.locator('#reply').getByRole('button', { name: 'Copy' }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /What happened.*checkout.*5 MiB\/s.*What to change/s,
  );
});

test('what quota should this client have', async ({ page }) => {
  await verdictOf(page).getByRole('link', { name: 'checkout' }).first().click();
  const quota = page.locator('[data-quota=producer_byte_rate]');
  await expect(quota).toContainText('5 MiB/s');
  const [, suggested] = /producer_byte_rate=(\d+)/.exec(await quota.innerText()) ?? [];
  expect(Number(suggested)).toBeGreaterThan(5 * 2 ** 20);
  await checkout.stop();
});

test('which broker keeps leaving the ISR, and is data at risk', async ({ page, lab }) => {
  await sectionLink(page, 'ISR').click();
  const fault = await flapFollower(lab, { broker: 3 });
  const [who, risk] = [answerTo(page, 'Which broker'), answerTo(page, 'Is data at risk')];
  await expect(who).toContainText(/Broker 3 made all \d+ departures/, SOON);
  await expect(risk).toContainText('with at least 2 copies left', SOON);
  await fault.stop();
  // The fault's topic may be deleted before a poll has seen it whole again.
  await expect(risk).toContainText(/Every replica is in sync|No partition that was left/, SOON);
});

test('what happened at a given time', async ({ page }) => {
  await page.getByTitle('Time range').click();
  await page.keyboard.type(throttledAt.toISOString().slice(11, 16));
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/from=/);
  await page
    .locator('[data-finding=client-throttled]')
    .getByRole('link', { name: 'Incident' })
    .click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('throttled');
  await expect(page.getByRole('region', { name: 'Incident' })).toContainText('quota of 5 MiB/s');
  // The legend gives the limit at the chart's end, when that quota may be gone.
  const chart = page.getByRole('figure', { name: 'Produce rate' });
  await expect(chart.locator('[data-line=limit]')).toHaveCount(1);
});

test('do we need more brokers this quarter', async ({ page }) => {
  await sectionLink(page, 'Capacity').click();
  await expect(answerTo(page, 'Do we need more brokers')).toContainText(
    /Cannot tell.*it takes a week of history/,
  );
});

import type { Page } from '@playwright/test';
import { saturateHandlers } from '@/e2e/lab/faults/overload';
import { shrinkIsr } from '@/e2e/lab/faults/replication';
import { throttleProducer } from '@/e2e/lab/faults/throttling';
import { expect } from './fixtures';
import { NEIGHBOUR, SOON, testOnNewLab } from './lab-fixtures';
import { nameBox, verdictOf } from './demo-pages';

const CLUSTER = '/clusters/default';
/** So short that the fault before has soon left it. */
const LATELY = 'from=now-8s';

const test = testOnNewLab();

const finding = (page: Page, kind: string) => page.locator(`[data-finding="${kind}"]`).first();

/** Never reloads: a verdict that changes must reach the page by its own refresh. */
const expectVerdict = (page: Page, verdict: string) =>
  expect(verdictOf(page)).toHaveAttribute('data-verdict', verdict, SOON);

test('a calm cluster reads healthy', async ({ page }) => {
  await page.goto(`${CLUSTER}?${LATELY}`);
  await expectVerdict(page, 'healthy');
  await expect(verdictOf(page).getByRole('heading')).toHaveText('Healthy');
  await expect(page.locator('[data-finding]:visible')).toHaveCount(0);
});

test('a producer at a 5 MiB/s quota reads throttled, and its unlimited neighbour healthy', async ({
  page,
  lab,
}) => {
  await page.goto(`${CLUSTER}?${LATELY}`);
  const fault = await throttleProducer(lab, { strength: 'mild' });
  await expectVerdict(page, 'throttled');
  await expect(verdictOf(page)).toContainText(fault.clientId);
  await expect(verdictOf(page)).not.toContainText(NEIGHBOUR);
  await expect(finding(page, 'client-throttled')).toContainText(/\b5(\.0+)?\sMiB\/s/, SOON);

  await finding(page, 'client-throttled')
    .getByRole('link', { name: fault.clientId })
    .first()
    .click();
  const usage = page.getByRole('figure', { name: 'Produce rate', exact: true });
  await expect(usage.getByRole('button', { name: /^Limit/ })).toContainText(/\D5(\.0+)?\sMiB\/s/);
  await expect(usage.locator('[data-line=limit]')).toHaveCount(1);
  await expect(page.getByRole('figure', { name: 'Throttle time' })).toContainText(
    `Broker ${fault.broker}`,
  );

  await page.goto(`${CLUSTER}?${LATELY}`);
  await expectVerdict(page, 'throttled');
  await nameBox(page).fill(NEIGHBOUR);
  await page.getByRole('button', { name: 'Check', exact: true }).click();
  await expect(verdictOf(page)).toContainText(NEIGHBOUR);
  await expectVerdict(page, 'healthy');
  await fault.stop();
});

test('saturated handlers read slow', async ({ page, lab }) => {
  await page.goto(`${CLUSTER}?${LATELY}`);
  const fault = await saturateHandlers(lab, { broker: 2 });
  await expectVerdict(page, 'slow');
  await expect(finding(page, 'handler-saturated')).toContainText(/broker 2/i, SOON);
  await expect(finding(page, 'handler-saturated').locator('[data-action]')).toBeInViewport();
  await finding(page, 'handler-saturated').getByText('Details').click();
  await expect(finding(page, 'handler-saturated').getByText('Threshold').first()).toBeVisible();
  await fault.stop();
});

test("a stalled follower shows on its partitions' timelines", async ({ page, lab }) => {
  await page.goto(`${CLUSTER}/isr?from=now-30s`);
  const fault = await shrinkIsr(lab, { broker: 3, strength: 'mild' });
  for (const partition of [0, 1]) {
    const timeline = page.locator(`[data-partition="${fault.topic}-${partition}"]`);
    await expect(timeline.locator('[data-role="out"][data-broker="3"]')).toBeVisible(SOON);
    await expect(timeline.locator('[data-role="leader"]').last()).toHaveAttribute(
      'data-broker',
      String(partition + 1),
    );
    await expect(timeline).toContainText('2 of 3 in sync');
  }
  await fault.stop();
});

test('with every exporter unreachable it reads unknown, and no broker is called down', async ({
  page,
  lab,
}) => {
  await page.goto(`${CLUSTER}?${LATELY}`);
  await expectVerdict(page, 'healthy');
  await lab.setExporters('refusing');
  await expectVerdict(page, 'unknown');
  await expect(verdictOf(page).getByRole('heading')).toHaveText('Cannot tell');
  await expect(finding(page, 'broker-down')).toHaveCount(0);
});

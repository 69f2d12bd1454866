import { flagsFor } from '@/e2e/process/support/fake-exporter';
import { open, sectionLink, verdictOf } from './demo-pages';
import { expect, watchedTest as test } from './fixtures';

const ODD_NAMES = ['<img src=x onerror=alert(1)>', 'a/../b?c=d&e#f%zz', '..', '\u202e” | x'];
const LONG_NAME = 'long'.repeat(250);

test('a new install says why it sees no clients, then shows any name as text', async ({
  page,
  bed,
}) => {
  const exporter = await bed.exporter();
  exporter.clients = {};
  const server = await bed.start(['serve', ...flagsFor(exporter), '--data-dir', `${bed.dir}/new`]);
  await open(page, server.url);
  await sectionLink(page, 'Clients').click();
  await expect(page.getByRole('heading', { name: 'No clients are visible' })).toBeVisible();
  await expect(page.getByRole('main')).toContainText('kafka-configs.sh');

  // The list fills in by live refresh alone.
  exporter.clients = Object.fromEntries([...ODD_NAMES, LONG_NAME, ''].map((name) => [name, true]));
  await expect(page.getByText('6 clients were throttled')).toBeVisible();
  await page.setViewportSize({ width: 390, height: 844 });
  for (const name of [...ODD_NAMES, 'empty client id']) {
    await page.getByRole('link', { name, exact: true }).press('Enter');
    await expect(page.getByRole('heading', { level: 1 })).toContainText(name);
    await expect(page.getByRole('figure', { name: 'Produce rate' })).toBeVisible();
    await page.goBack();
  }

  await open(page, `${server.url}/?client=${LONG_NAME}`);
  await expect(verdictOf(page)).toHaveAttribute('data-verdict', 'throttled');
  await expect(verdictOf(page)).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.close();
  await server.stop();
});

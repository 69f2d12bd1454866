import { DEMO, demoIncident, open } from './demo-pages';
import { expect, test } from './fixtures';

test('a note is added to an incident, shows on its timeline as text, and is deleted', async ({
  page,
  request,
}) => {
  const { id } = await demoIncident(request, 'slow-replication');
  await open(page, `${DEMO}/incidents/${id}`);
  const text = 'Rolled back <b>4.12</b>';
  const form = page.getByRole('form', { name: 'Add a note' });
  async function add(when: string) {
    await form.getByRole('textbox', { name: 'Note' }).fill(text);
    await form.getByRole('textbox', { name: 'When' }).fill(when);
    await form.getByRole('button', { name: 'Add note' }).click();
  }
  await add('lunch');
  await expect(form.getByRole('alert')).toContainText('is not a time');
  // Outside every range that another test charts.
  await add('now-60d');
  await page.locator('#timeline > summary').click();
  await expect(page.getByRole('row').filter({ hasText: '◆ Note' })).toContainText(text);

  await page.getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByText(text)).toHaveCount(0);
});

import AxeBuilder from '@axe-core/playwright';
import { CLIENT, startIdentityProvider } from '@/e2e/auth/support/identity-provider';
import { startTlsProxy } from '@/e2e/auth/support/tls-proxy';
import { makeCertificates } from '@/e2e/kafka/support/certificates';
import { flagsFor } from '@/e2e/process/support/fake-exporter';
import { TestBed } from '@/e2e/process/support/test-bed';
import { expect, watchedTest as test } from './fixtures';

const PASSWORD = 'correct horse battery';
const WANTED = '/clusters?from=now-1h';
const ACCOUNTS = {
  listed: { email: 'Listed@example.org', email_verified: true },
  colleague: { email: 'colleague@example.com', email_verified: true },
  member: { email: 'member@example.net', groups: ['sre'] },
  outsider: { email: 'outsider@example.net', email_verified: true, groups: ['sales'] },
  unverified: { email: 'unverified@example.com', email_verified: false },
};

const bed = new TestBed();
let site, provider;

test.use({ ignoreHTTPSErrors: true });
// The first test meets the provider while it is down, and brings it up.
test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  const proxy = await startTlsProxy((await makeCertificates(bed.dir)).broker);
  provider = await startIdentityProvider(ACCOUNTS);
  bed.onClose(() => [proxy.close(), provider.close()]);
  site = proxy.url;
  const oidc = {
    issuer: provider.issuer,
    clientId: CLIENT.client_id,
    clientSecret: CLIENT.client_secret,
    allow: { emails: ['listed@example.org'], domains: ['example.com'], groups: ['sre'] },
  };
  const config = JSON.stringify({ publicUrl: site, auth: { password: PASSWORD, oidc } });
  const flags = ['--config', bed.write('config.yml', config), ...flagsFor(await bed.exporter())];
  proxy.forwardTo((await bed.start(['serve', ...flags])).url);
});
test.afterAll(() => bed.close());

const button = (page, name) => page.getByRole('button', { name, exact: true });
const problem = (page) => page.getByRole('main').getByRole('alert');
const goToProvider = (page) => page.getByRole('link', { name: 'single sign-on' }).click();

async function signInAs(page, account) {
  await goToProvider(page);
  await page.getByLabel('Account').fill(account);
  await button(page, 'Continue').click();
}

async function typePassword(page, password) {
  await page.getByLabel('Password').fill(password);
  await button(page, 'Sign in').click();
}

test('a provider that is down is named, and works once it is up', async ({ page }) => {
  await page.goto(site + WANTED);
  await goToProvider(page);
  await expect(problem(page)).toContainText(`cannot use the provider at ${provider.issuer}`);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  provider.register(`${site}/sign-in/callback`);
  await signInAs(page, 'listed');
  await expect(page).toHaveURL(site + WANTED);
  await expect(page.getByText('Listed@example.org')).toBeVisible();
  expect(await page.context().cookies()).toContainEqual(
    expect.objectContaining({ name: '__Host-brakelight-session', secure: true, httpOnly: true }),
  );

  await button(page, 'Sign out').click();
  await expect(page.getByText('You are signed out.')).toBeVisible();
  await page.goto(site + WANTED);
  await expect(button(page, 'Sign in')).toBeVisible();
});

test('an allowed domain or group is enough', async ({ page }) => {
  for (const account of ['colleague', 'member']) {
    await page.context().clearCookies();
    await page.goto(site + WANTED);
    await signInAs(page, account);
    await expect(page.getByText(ACCOUNTS[account].email)).toBeVisible();
  }
});

for (const [account, cause] of [
  ['outsider', 'outsider@example.net is not allowed in'],
  ['unverified', 'has not verified the address unverified@example.com'],
]) {
  test(`the ${account} account is told why it stays out`, async ({ page }) => {
    await page.goto(site + WANTED);
    await signInAs(page, account);
    await expect(problem(page)).toContainText(cause);
    expect((await page.request.get(`${site}/api/v1/clusters`)).status()).toBe(401);

    await goToProvider(page);
    await button(page, 'Cancel').click();
    await expect(problem(page)).toContainText('access_denied');
  });
}

test('an answer to a sign-in that this browser did not begin is refused', async ({ page }) => {
  await page.goto(site + WANTED);
  await goToProvider(page);
  await page.getByLabel('Account').waitFor();
  await page.goto(`${site}/sign-in/callback?code=a&state=b`);
  await expect(problem(page)).toContainText('has expired');
});

test('a password leads to the page asked for, where only its own scripts run', async ({ page }) => {
  await page.goto(site + WANTED);
  await typePassword(page, 'wrong');
  await expect(problem(page)).toHaveText('That is not the password.');
  await typePassword(page, PASSWORD);
  await expect(page).toHaveURL(site + WANTED);
  await button(page, 'Dark')
    .or(page.getByText('Dark', { exact: true }))
    .first()
    .click();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');

  // In a tab of its own, since the refusal is logged as an error.
  const tab = await page.context().newPage();
  await tab.goto(site + WANTED);
  await expect(tab.addScriptTag({ content: 'window.injected = true' })).rejects.toThrow(
    /Content Security Policy/,
  );

  await tab.context().clearCookies();
  await page.close();
  await tab.getByRole('link', { name: 'Runbook' }).click();
  await expect(tab).toHaveURL(/\/sign-in\?next=/);
});
